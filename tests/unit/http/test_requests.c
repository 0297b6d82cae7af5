/* Well-formed requests, and what becomes of the connection after each. */
/* Runs on: sanitizers, disk. */
#include "rig.h"

static void test_the_handler_sees_the_request_as_sent(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {GET("/a%20b?c=d?e"), "GET /a%20b c=d?e test 127.0.0.1"},
        {GET("//a/../b?"), "GET //a/../b  test 127.0.0.1"},
        {GET("/é?name=é"), "GET /%C3%A9 name=%C3%A9 test 127.0.0.1"},
        {GET("http://other:81/a?b"), "GET /a b other:81 127.0.0.1"},
        {GET("HTTPS://[::1]?b=/c"), "GET / b=/c [::1] 127.0.0.1"},
        {"\r\n\r\n" GET("/a"), "GET /a  test 127.0.0.1"},
        {"OPTIONS * HTTP/1.1\r\n" HOST "\r\n", "OPTIONS /  test 127.0.0.1"},
        {"PROPFIND /a HTTP/1.0\r\n\r\n", "PROPFIND /a  - 127.0.0.1"},
        {"PUT /a HTTP/1.1\r\nEmpty:\r\nX: é\r\nhost:\t b \t\r\n\r\n", "PUT /a  b 127.0.0.1"},
    };
    rig_start();
    for (size_t i = 0; i < COUNT(rows); i++) assert_string_equal(ask(rows[i][0]).body, rows[i][1]);
}

static void test_an_answer_may_come_later_and_runs_no_callback(void **state) {
    (void)state;
    rig_start();
    struct client *c = client_saying(GET("/hold"));
    AWAIT(rig.held);
    assert_null(http_header(rig.held, "Cookie"));
    http_add_header(rig.held, "Location", "/there");
    http_answer(rig.held, 201, "made", 4);
    assert_int_equal(rig.finishes, 0);

    struct reply r = client_reply(c);
    assert_true(reply_has(&r, "HTTP/1.1 201 Created\r\nDate: "));
    assert_true(reply_has(&r, "\r\nLocation: /there\r\n"));
    assert_string_equal(r.body, "made");
    assert_int_equal(rig.finished_status, 201);
    assert_int_equal(rig.sent_bytes, 4);
}

static void test_a_connection_stays_open_only_if_the_client_wants(void **state) {
    (void)state;
    static const struct {
        const char *request;
        bool stays_open;
    } rows[] = {
        {GET("/hello"), true},
        {POST("/hello") "Connection: TE, Close\r\n\r\n", false},
        {"GET /hello HTTP/1.0\r\n\r\n", false},
        {"GET /hello HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n", true},
    };
    rig_start();
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct client *c = client_saying(rows[i].request);
        struct reply r = client_reply(c);
        assert_true(reply_has(&r, rows[i].stays_open ? ": keep-alive\r\n" : ": close\r\n"));
        if (rows[i].stays_open) {
            client_say(c, rows[i].request);
            assert_string_equal(client_reply(c).body, "hello");
        } else {
            client_await_end(c);
        }
    }
}

static void test_some_answers_have_no_body(void **state) {
    (void)state;
    rig_start();
    struct client *c = client_saying("HEAD /hello HTTP/1.1\r\n" HOST "\r\n");
    struct reply r = client_reply_head(c);
    assert_true(reply_has(&r, "Content-Length: 5\r\n"));
    for (int status = 204; status <= 304; status += 100) {
        client_say(c, arena_printf(&test_arena, GET("/status/%d"), status));
        r = client_reply_head(c);
        assert_int_equal(r.status, status);
        assert_false(reply_has(&r, "Content-Length"));
    }
    client_say(c, GET("/hello"));
    assert_string_equal(client_reply(c).body, "hello");
}

static void test_pipelined_requests_wait_their_turn(void **state) {
    (void)state;
    rig_start();
    struct client *c = client_saying(GET("/hold"));
    for (int i = 0; i < 1500; i++) client_say(c, arena_printf(&test_arena, GET("/%d"), i));
    AWAIT(rig.held);
    rig_run_for(20);
    assert_int_equal(rig.requests, 1);

    http_answer(rig.held, 204, NULL, 0);
    shutdown(c->fd, SHUT_WR);
    assert_int_equal(client_reply(c).status, 204);
    for (int i = 0; i < 1500; i++)
        assert_string_equal(client_reply(c).body,
                            arena_printf(&test_arena, "GET /%d  test 127.0.0.1", i));
    client_await_end(c);
}

static void test_a_pipeline_whose_answers_are_not_read_is_held_back(void **state) {
    (void)state;
    const size_t count = 1000000;
    const char *requests = repeated(GET("/hello"), count);
    rig_start();
    struct client *c = client_saying("");
    assert_true(client_send_until_blocked(c, requests, strlen(requests)) < strlen(requests));
    assert_string_equal(ask(GET("/hello")).body, "hello");
}

static void test_an_upgrade_is_ignored(void **state) {
    (void)state;
    static const char *const endings[][2] = {
        {"\r\n", ""},
        {"Content-Length: 2\r\n\r\nhi", "hi"},
        {CHUNKED "2\r\nhi\r\n0\r\n\r\n", "hi"},
    };
    rig_start();
    struct client *c = client_saying("");
    for (size_t i = 0; i < COUNT(endings); i++) {
        client_say(c, POST("/echo") "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\n");
        client_say(c, endings[i][0]);
    }
    for (size_t i = 0; i < COUNT(endings); i++)
        assert_string_equal(client_reply(c).body, endings[i][1]);
}

static void test_it_does_not_matter_how_the_input_is_split(void **state) {
    (void)state;
    static const char *const exchanges[][2] = {
        {POST("/echo") "Content-Length: 5\r\n\r\n\r\n\r\na\r\n", "\r\n\r\na"},
        {POST("/echo") CHUNKED "1;a=b\r\n\n\r\nA\r\n 123456\r\n\r\r\n0\r\nSum: 1\r\n\r\n",
         "\n 123456\r\n\r"},
        {POST("/refuse") "Content-Length: 3\r\n\r\nGET", "refused"},
        {POST("/echo") CHUNKED "0\r\n\r\n", ""},
        {GET("/hello"), "hello"},
    };
    const char *all = "";
    for (size_t i = 0; i < COUNT(exchanges); i++)
        all = arena_printf(&test_arena, "%s%s", all, exchanges[i][0]);

    rig_start();
    struct client *c = client_saying("");
    for (uint64_t round = 1, seed = 1; round <= 100; round++) {
        for (const char *at = all; *at; rig_turn("a piece to be read")) {
            size_t size = strnlen(at, 1 + random_below(&seed, round));
            client_send(c, at, size);
            at += size;
        }
        for (size_t i = 0; i < COUNT(exchanges); i++)
            assert_string_equal(client_reply(c).body, exchanges[i][1]);
    }
}

static void test_a_client_that_leaves_is_noticed(void **state) {
    (void)state;
    void (*const ways[])(struct client *) = {client_close, client_reset};
    rig_start();
    for (int i = 0; i < (int)COUNT(ways); i++) {
        struct client *c = client_saying(GET("/hold"));
        AWAIT(rig.held);
        ways[i](c);
        AWAIT(rig.aborts == i + 1);
        rig_run_for(20);
        assert_int_equal(rig.aborts, i + 1);
        assert_int_equal(rig.finishes, i);

        http_answer(rig.held, 200, noise(8 * MIB), 8 * MIB);
        AWAIT(rig.finishes == i + 1);
    }
}

static void test_a_client_that_only_stops_sending_is_answered(void **state) {
    (void)state;
    rig_start();
    struct client *c = client_saying(GET("/hold"));
    shutdown(c->fd, SHUT_WR);
    AWAIT(rig.aborts == 1);
    http_answer(rig.held, 200, "late", 4);
    assert_string_equal(client_reply(c).body, "late");
    client_await_end(c);
    assert_false(c->was_reset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_the_handler_sees_the_request_as_sent),
        RIG_TEST(test_an_answer_may_come_later_and_runs_no_callback),
        RIG_TEST(test_a_connection_stays_open_only_if_the_client_wants),
        RIG_TEST(test_some_answers_have_no_body),
        RIG_TEST(test_pipelined_requests_wait_their_turn),
        RIG_TEST(test_a_pipeline_whose_answers_are_not_read_is_held_back),
        RIG_TEST(test_an_upgrade_is_ignored),
        RIG_TEST(test_it_does_not_matter_how_the_input_is_split),
        RIG_TEST(test_a_client_that_leaves_is_noticed),
        RIG_TEST(test_a_client_that_only_stops_sending_is_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
