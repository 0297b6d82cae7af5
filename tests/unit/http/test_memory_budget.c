/* What clients can make the server hold in memory. */
/* Runs on: sanitizers, disk. */
#include "rig.h"

#define ANSWER_BYTES (4 * MIB)

static struct client *client_that_does_not_read(void) {
    int requests = rig.requests;
    struct client *c = client_saying(GET("/entity"));
    AWAIT(rig.requests > requests);
    rig_run_for(10);
    return c;
}

static void test_the_oldest_unread_answer_makes_room(void **state) {
    (void)state;
    rig.limits.memory_bytes = 2 * ANSWER_BYTES + MIB;
    rig.entity = (struct http_entity){"tag", ANSWER_BYTES, noise(ANSWER_BYTES), .fd = -1};
    rig_start();
    struct client *oldest = client_that_does_not_read();
    struct client *later[] = {client_that_does_not_read(), client_that_does_not_read()};
    client_await_end(oldest);
    assert_true(oldest->was_reset);
    for (size_t i = 0; i < COUNT(later); i++)
        assert_int_equal(client_reply(later[i]).size, ANSWER_BYTES);
}

static void test_an_unfinished_head_counts_and_an_idle_connection_does_not(void **state) {
    (void)state;
    rig.limits.memory_bytes = 10 * KIB;
    rig_start();
    struct client *idle = client_saying("");
    const char *head = arena_printf(&test_arena, "GET /%s", repeated("a", 6000));
    struct client *first = client_saying(head);
    rig_run_for(10);
    client_saying(head);
    client_await_end(first);
    client_say(idle, GET("/hello"));
    assert_string_equal(client_reply(idle).body, "hello");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_the_oldest_unread_answer_makes_room),
        RIG_TEST(test_an_unfinished_head_counts_and_an_idle_connection_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
