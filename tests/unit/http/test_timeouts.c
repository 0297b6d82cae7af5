/* A client may not keep the server waiting; the handler may take as long as it likes. */
/* Runs on: sanitizers, disk. */
#include "rig.h"

#define LARGE_BYTES (32 * MIB)

static bool trickle(struct client *c, const char *text) {
    bool is_taken = send(c->fd, text, strlen(text), MSG_NOSIGNAL) > 0;
    rig_run_for(10);
    return is_taken;
}

static void test_an_idle_connection_is_closed_without_a_word(void **state) {
    (void)state;
    rig.limits.idle_ms = SHORT_MS;
    rig_start();
    struct client *silent = client_saying("");
    struct client *served = client_saying(GET("/hello"));
    struct client *blank = client_saying("");
    assert_int_equal(client_reply(served).status, 200);
    AWAIT(!trickle(blank, "\r\n"));
    client_await_end(silent);
    client_await_end(served);
    assert_int_equal(rig.requests, 1);
}

static void test_a_trickling_head_times_out(void **state) {
    (void)state;
    rig.limits.head_ms = SHORT_MS;
    rig_start();
    struct client *c = client_saying("GET /");
    while (rig.requests == 0) trickle(c, "a");
    assert_int_equal(rig.refusal.code, ERR_TIMEOUT);
    assert_non_null(strstr(client_reply(c).body, "0.2 s"));
    client_await_end(c);
}

static void test_a_trickling_body_times_out_however_often_it_is_paused(void **state) {
    (void)state;
    rig.limits.progress_ms = SHORT_MS;
    rig.limits.progress_bytes = MIB;
    rig_start();
    struct client *c = client_saying(POST("/hold") "Content-Length: 100000\r\n\r\n");
    AWAIT(rig.held);
    http_read_body(rig.held, &rig_reader);
    while (rig.aborts == 0) {
        http_pause_body(rig.held);
        rig_turn("the pause");
        http_resume_body(rig.held);
        trickle(c, "a");
    }
    assert_int_equal(rig.abort.code, ERR_TIMEOUT);
    http_answer(rig.held, 408, NULL, 0);
    assert_int_equal(client_reply(c).status, 408);
    client_await_end(c);
}

static void test_a_steady_body_may_take_long(void **state) {
    (void)state;
    rig.limits.progress_ms = 2 * SHORT_MS;
    rig.limits.progress_bytes = 2;
    rig_start();
    struct client *c = client_saying(POST("/echo") "Content-Length: 200\r\n\r\n");
    for (int i = 0; i < 100; i++) trickle(c, "ab");
    assert_string_equal(client_reply(c).body, repeated("ab", 100));
}

static void test_the_handlers_time_is_not_counted(void **state) {
    (void)state;
    rig.limits.idle_ms = rig.limits.head_ms = rig.limits.progress_ms = SHORT_MS;
    rig.pauses_on_data = true;
    rig_start();
    struct client *c = client_saying(POST("/hold") "Content-Length: 2\r\n\r\na");
    AWAIT(rig.held);
    rig_run_for(SHORT_MS + 50);
    http_read_body(rig.held, &rig_reader);
    rig_run_for(SHORT_MS + 50);

    rig.pauses_on_data = false;
    client_say(c, "b");
    http_resume_body(rig.held);
    rig_run_for(SHORT_MS + 50);
    assert_true(rig.ends == 1 && rig.aborts == 0);
    http_answer(rig.held, 204, NULL, 0);
    assert_int_equal(client_reply(c).status, 204);
}

static struct client *start_download(void) {
    rig.limits.progress_ms = 2 * SHORT_MS;
    rig.entity =
        (struct http_entity){"v1", LARGE_BYTES, arena_new(&test_arena, LARGE_BYTES), .fd = -1};
    rig_start();
    return client_saying(GET("/entity"));
}

static void test_a_client_that_never_reads_is_dropped(void **state) {
    (void)state;
    struct client *c = start_download();
    AWAIT(rig.finishes == 1);
    client_await_end(c);
    assert_true(c->was_reset && rig.sent_bytes < LARGE_BYTES);
}

static void test_a_slow_reader_is_served(void **state) {
    (void)state;
    struct client *c = start_download();
    for (int i = 0; i < 100; i++) {
        client_receive(c, 16 * KIB);
        rig_run_for(10);
    }
    assert_int_equal(client_reply(c).size, LARGE_BYTES);
}

static void test_lingering_comes_to_an_end(void **state) {
    (void)state;
    rig.limits.linger_ms = SHORT_MS;
    rig_start();
    struct client *c = client_saying(POST("/refuse") "Content-Length: 1000000000\r\n\r\n");
    assert_int_equal(client_reply(c).status, 413);
    AWAIT(!trickle(c, "more"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_an_idle_connection_is_closed_without_a_word),
        RIG_TEST(test_a_trickling_head_times_out),
        RIG_TEST(test_a_trickling_body_times_out_however_often_it_is_paused),
        RIG_TEST(test_a_steady_body_may_take_long),
        RIG_TEST(test_the_handlers_time_is_not_counted),
        RIG_TEST(test_a_client_that_never_reads_is_dropped),
        RIG_TEST(test_a_slow_reader_is_served),
        RIG_TEST(test_lingering_comes_to_an_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
