/* Request bodies: back-pressure, 100 Continue, and those that are cut off or not wanted. */
/* Runs on: sanitizers, disk. */
#include "rig.h"

#define LARGE_BYTES (48 * MIB) /* more than the kernel will queue */
#define EXPECT "Expect: 100-Continue\r\n"

static struct client *client_posting(const char *path, const char *headers, size_t size) {
    return client_saying(
        arena_printf(&test_arena, POST("%s") "%sContent-Length: %zu\r\n\r\n", path, headers, size));
}

static void test_a_body_moves_only_as_fast_as_the_handler_takes_it(void **state) {
    (void)state;
    const char *bytes = noise(LARGE_BYTES);
    rig_start();
    struct client *c = client_posting("/hold", "", LARGE_BYTES);
    size_t sent = client_send_until_blocked(c, bytes, LARGE_BYTES);
    assert_true(sent < LARGE_BYTES);
    assert_int_equal(rig.held->body_bytes, LARGE_BYTES);

    rig.pauses_on_data = true;
    http_read_body(rig.held, &rig_reader);
    assert_int_equal(rig.body.size, 0);
    AWAIT(rig.body.size > 0);
    size_t size_at_pause = rig.body.size;
    sent += client_send_until_blocked(c, bytes + sent, LARGE_BYTES - sent);
    assert_true(sent < LARGE_BYTES);

    rig.pauses_on_data = false;
    http_resume_body(rig.held);
    assert_int_equal(rig.body.size, size_at_pause);
    client_send(c, bytes + sent, LARGE_BYTES - sent);
    AWAIT(rig.ends == 1);
    assert_true(rig.body.size == LARGE_BYTES && memcmp(rig.body.bytes, bytes, LARGE_BYTES) == 0);
}

static void test_a_pause_holds_back_chunks_and_the_end(void **state) {
    (void)state;
    rig.pauses_on_data = true;
    rig_start();
    struct client *c = client_saying(POST("/hold") CHUNKED "1\r\na\r\n1\r\nb\r\n0\r\n\r\n");
    shutdown(c->fd, SHUT_WR);
    AWAIT(rig.held);
    assert_true(rig.held->body_bytes == HTTP_LENGTH_UNKNOWN);
    http_read_body(rig.held, &rig_reader);

    for (size_t size = 1; size <= 2; size++) {
        AWAIT(rig.body.size > size - 1);
        rig_run_for(20);
        assert_true(rig.body.size == size && rig.ends == 0 && rig.aborts == 0);
        http_resume_body(rig.held);
    }
    AWAIT(rig.ends == 1);
    assert_string_equal(rig.body.bytes, "ab");
}

static void test_all_that_arrived_is_delivered_before_the_abort(void **state) {
    (void)state;
    static const size_t sizes[] = {1, 5000, 50000};
    rig.pauses_on_data = true;
    rig_start();
    for (int i = 0; i < 2 * (int)COUNT(sizes); i++) {
        size_t size = sizes[i / 2];
        struct client *c = client_posting("/hold", "", MIB);
        client_send(c, noise(size), size);
        AWAIT(rig.held);
        rig_run_for(20);
        (i % 2 ? client_reset : client_close)(c);
        rig_run_for(20);

        http_read_body(rig.held, &rig_reader);
        for (; rig.aborts == i; rig_turn("the abort")) http_resume_body(rig.held);
        assert_int_equal(rig.body.size, size);
        assert_memory_equal(rig.body.bytes, noise(size), size);
        assert_int_equal(rig.ends, 0);

        http_answer(rig.held, 400, NULL, 0);
        AWAIT(!rig.held);
        buffer_release(&rig.body);
    }
}

static void test_continue_is_sent_when_the_handler_wants_the_body(void **state) {
    (void)state;
    rig_start();
    struct client *c = client_posting("/hold", EXPECT, 2);
    AWAIT(rig.held);
    rig_run_for(20);
    assert_int_equal(client_receive(c, SIZE_MAX), 0);

    http_read_body(rig.held, &rig_reader);
    assert_int_equal(client_reply(c).status, 100);
    client_say(c, "hi");
    AWAIT(rig.ends == 1);
    assert_string_equal(rig.body.bytes, "hi");

    assert_string_equal(ask("POST /echo HTTP/1.0\r\n" EXPECT "Content-Length: 1\r\n\r\na").body,
                        "a");
}

static void test_a_refusal_instead_of_continue_closes(void **state) {
    (void)state;
    rig.limits.connections = 1;
    rig_start();
    struct client *c = client_posting("/refuse", EXPECT, 2);
    assert_int_equal(client_reply(c).status, 413);
    client_await_end(c);
    assert_string_equal(ask(GET("/hello")).body, "hello");
}

static void test_a_small_unwanted_body_is_drained(void **state) {
    (void)state;
    const char *disguised = repeated(GET("/smuggled"), 2000);
    rig_start();
    struct client *c = client_posting("/refuse", "", strlen(disguised));
    assert_int_equal(client_reply(c).status, 413);
    client_say(c, disguised);
    client_say(c, GET("/hello"));
    assert_string_equal(client_reply(c).body, "hello");
}

/* As a browser does, it reads nothing until it has sent everything. */
static void check_refusal_reaches(struct client *c, const char *bytes) {
    client_send(c, bytes, LARGE_BYTES);
    struct reply r = client_reply(c);
    assert_int_equal(r.status, 413);
    assert_true(reply_has(&r, "Connection: close\r\n"));
    client_await_end(c);
    assert_false(c->was_reset);
}

static void test_a_refusal_reaches_a_client_that_sends_on(void **state) {
    (void)state;
    const char *bytes = arena_new(&test_arena, LARGE_BYTES);
    rig_start();
    check_refusal_reaches(client_posting("/refuse", "", LARGE_BYTES), bytes);
    check_refusal_reaches(client_posting("/refuse", EXPECT, LARGE_BYTES), bytes);
    check_refusal_reaches(client_saying(POST("/refuse") CHUNKED "fffffff\r\n"), bytes);

    struct client *c = client_posting("/hold", "", 2 * LARGE_BYTES);
    AWAIT(rig.held);
    http_read_body(rig.held, &rig_reader);
    client_say(c, "start");
    AWAIT(rig.body.size == 5);
    http_answer(rig.held, 413, bytes, 8 * MIB);
    check_refusal_reaches(c, bytes);
    assert_true(rig.body.size == 5 && rig.ends == 0 && rig.aborts == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_body_moves_only_as_fast_as_the_handler_takes_it),
        RIG_TEST(test_a_pause_holds_back_chunks_and_the_end),
        RIG_TEST(test_all_that_arrived_is_delivered_before_the_abort),
        RIG_TEST(test_continue_is_sent_when_the_handler_wants_the_body),
        RIG_TEST(test_a_refusal_instead_of_continue_closes),
        RIG_TEST(test_a_small_unwanted_body_is_drained),
        RIG_TEST(test_a_refusal_reaches_a_client_that_sends_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
