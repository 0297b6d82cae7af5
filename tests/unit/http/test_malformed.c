/* What is no request gets one answer that says why, and nothing after it is taken for a request. */
/* Runs on: sanitizers, disk. */
#include "rig.h"

struct row {
    const char *request;
    enum err_code code;
    const char *hint;
};

static const struct row heads[] = {
    {POST("/") "A: b\rC: d\r\n\r\n", ERR_INVALID, "bare CR"},
    {POST("/") "A: b\nC: d\r\n\r\n", ERR_INVALID, "bare CR"},
    {POST("/") "\rX", ERR_INVALID, "bare CR"},
    {POST("/") "\n", ERR_INVALID, "bare CR"},
    {"GET / HTTP/1.1\nHost: a\n\n", ERR_INVALID, "bare CR"},
    {POST("/") "A: b\r\n c\r\n\r\n", ERR_INVALID, "folded"},
    {POST("/") "A:\r\n\tc\r\n\r\n", ERR_INVALID, "folded"},
    {"GET / HTTP/1.1\r\n " HOST "\r\n", ERR_INVALID, "folded"},
    {POST("/") "A: b\x7f\r\n\r\n", ERR_INVALID, "control"},
    {POST("/") "Content-Length : 0\r\n\r\n", ERR_INVALID, "malformed"},
    {POST("/") "Transfer-Encoding : chunked\r\n\r\n", ERR_INVALID, "malformed"},
    {POST("/") "Connection : close\r\n\r\n", ERR_INVALID, "malformed"},
    {POST("/") "A : b\r\n\r\n", ERR_INVALID, "malformed"},
    {POST("/") ": b\r\n\r\n", ERR_INVALID, "malformed"},
    {POST("/") "no-colon\r\n\r\n", ERR_INVALID, "malformed"},

    {"GET / HTTP/1.1\r\n\r\n", ERR_INVALID, "Host"},
    {POST("/") HOST "\r\n", ERR_INVALID, "more than one Host"},
    {"GET / HTTP/1.1\r\nHost:\r\n\r\n", ERR_INVALID, "host"},
    {"GET / HTTP/1.1\r\nHost: a/b\r\n\r\n", ERR_INVALID, "host"},
    {GET("http://user@a/"), ERR_INVALID, "host"},
    {GET("http:///"), ERR_INVALID, "host"},
    {GET("ftp://a/"), ERR_INVALID, "slash"},
    {GET("*"), ERR_INVALID, "slash"},
    {GET("/a#b"), ERR_INVALID, "%23"},
    {GET("/a b"), ERR_INVALID, "%20"},
    {GET(" /"), ERR_INVALID, "first line"},
    {GET("/\t"), ERR_INVALID, "malformed"},
    {"GET /\r\n", ERR_INVALID, "first line"},
    {"GET / RTSP/1.0\r\n\r\n", ERR_INVALID, "first line"},
    {"\x16\x03\x01", ERR_INVALID, "https://"},

    {"GET / HTTP/0.9\r\n\r\n", ERR_HTTP_VERSION, "HTTP/1.1"},
    {"GET / HTTP/2.0\r\n" HOST "\r\n", ERR_HTTP_VERSION, "HTTP/1.1"},
    {"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", ERR_HTTP_VERSION, "HTTP/1.1"},
    {"BREW / HTTP/1.1\r\n" HOST "\r\n", ERR_NOT_IMPLEMENTED, "method"},
    {"GETS / HTTP/1.1\r\n" HOST "\r\n", ERR_NOT_IMPLEMENTED, "method"},
    {"CONNECT test:80 HTTP/1.1\r\n" HOST "\r\n", ERR_NOT_IMPLEMENTED, "proxy"},
    {POST("/") "Expect: 200-ok\r\n\r\n", ERR_EXPECTATION, "100-continue"},

    {POST("/") "Content-Length: 1\r\n" CHUNKED, ERR_INVALID, "not both"},
    {POST("/") "Transfer-Encoding:\r\nContent-Length: 1\r\n\r\n", ERR_INVALID, "not both"},
    {POST("/") "Content-Length: 1\r\nContent-Length: 1\r\n\r\n", ERR_INVALID, "more than one"},
    {POST("/") "Transfer-Encoding: chunked\r\n" CHUNKED, ERR_INVALID, "more than one"},
    {POST("/") "Transfer-Encoding:\r\n\r\n", ERR_INVALID, "empty"},
    {POST("/") "Transfer-Encoding: gzip, chunked\r\n\r\n", ERR_NOT_IMPLEMENTED, "chunked"},
    {POST("/") "Transfer-Encoding: identity\r\n\r\n", ERR_NOT_IMPLEMENTED, "chunked"},
    {"POST / HTTP/1.0\r\n" CHUNKED, ERR_INVALID, "HTTP/1.0"},
    {POST("/") "Content-Length: 18446744073709551615\r\n\r\n", ERR_INVALID, "Content-Length"},
    {POST("/") "Content-Length: 9223372036854775807\r\n\r\n", ERR_TOO_LARGE, "Content-Length"},
    {POST("/") "Content-Length: -1\r\n\r\n", ERR_INVALID, "Content-Length"},
    {POST("/") "Content-Length: +1\r\n\r\n", ERR_INVALID, "Content-Length"},
    {POST("/") "Content-Length: 1, 1\r\n\r\n", ERR_INVALID, "Content-Length"},
    {POST("/") "Content-Length:\r\n\r\n", ERR_INVALID, "Content-Length"},
};

static const char *const broken_chunks[] = {
    "1\r\naXX0\r\n\r\n",
    "1\rXa\r\n0\r\n\r\n",
    "1\na\r\n0\r\n\r\n",
    "1\r\na\n0\r\n\r\n",
    "1;a\nb\r\na\r\n0\r\n\r\n",
    "g\r\n",
    "-1\r\n",
    "\r\n",
    "10000000000000000\r\n",
    "0\r\n\n",
    "0\r\n\rX",
    "0\r\nA: b\n\r\n",
    "0\r\nA: b\r\n c\r\n\r\n",
};

static void check_refused(struct row row, struct err *seen) {
    int requests_before = rig.requests;
    *seen = (struct err){0};
    struct client *c = client_saying(row.request);
    struct reply r = client_reply(c);
    CHECK(seen->code == row.code && strstr(r.body, row.hint), "%.80s gave %s", row.request, r.body);
    assert_true(reply_has(&r, "Connection: close\r\n"));

    client_say(c, GET("/hello"));
    client_await_end(c);
    assert_false(c->was_reset);
    assert_int_equal(c->received.size, 0);
    assert_int_equal(rig.requests, requests_before + 1);
}

static void test_a_malformed_head_is_refused(void **state) {
    (void)state;
    rig_start();
    for (size_t i = 0; i < COUNT(heads); i++) check_refused(heads[i], &rig.refusal);
}

static void check_chunks_refused(const char *chunks, enum err_code code) {
    const char *request = arena_printf(&test_arena, POST("/echo") CHUNKED "%s", chunks);
    check_refused((struct row){request, code, ""}, &rig.abort);
}

static void test_broken_chunks_abort_the_exchange(void **state) {
    (void)state;
    rig_start();
    for (size_t i = 0; i < COUNT(broken_chunks); i++)
        check_chunks_refused(broken_chunks[i], ERR_INVALID);
}

static void test_a_head_may_be_as_long_as_the_limit_and_no_longer(void **state) {
    (void)state;
    rig.limits.head_bytes = 40 * KIB;
    rig_start();
    const char *padding = repeated("a", rig.limits.head_bytes - strlen(GET("/hello?")));
    assert_string_equal(ask(arena_printf(&test_arena, GET("/hello?%s"), padding)).body, "hello");

    const char *const too_long[] = {
        arena_printf(&test_arena, GET("/hello?a%s"), padding),
        arena_printf(&test_arena, POST("/") "%s", repeated("A: b\r\n", 100000)),
    };
    for (size_t i = 0; i < COUNT(too_long); i++)
        check_refused((struct row){too_long[i], ERR_HEAD_TOO_LARGE, "40960"}, &rig.refusal);
}

static void test_trailers_and_chunk_extensions_are_capped(void **state) {
    (void)state;
    rig_start();
    const char *filler = repeated("0", rig.limits.head_bytes + 1);
    check_chunks_refused(filler, ERR_HEAD_TOO_LARGE);
    check_chunks_refused(arena_printf(&test_arena, "1;%s", filler), ERR_HEAD_TOO_LARGE);
    check_chunks_refused(arena_printf(&test_arena, "0\r\nA: %s", filler), ERR_HEAD_TOO_LARGE);

    const char *chunks = repeated("1\r\na\r\n", rig.limits.head_bytes);
    struct reply r = ask(arena_printf(&test_arena, POST("/echo") CHUNKED "%s0\r\n\r\n", chunks));
    assert_int_equal(r.size, rig.limits.head_bytes);
}

static void test_any_damage_to_a_request_ends_cleanly(void **state) {
    (void)state;
    static const char intact[] = POST("http://a/echo?b") "Expect: 100-continue\r\n" CHUNKED
                                                         "2;c=d\r\nef\r\n0\r\nG: h\r\n\r\n";
    static const char damage[] = "\r\n\0 \t:;/?#%0a\xff";
    rig_start();
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        char request[sizeof intact];
        memcpy(request, intact, sizeof intact);
        for (int i = 0; i <= round % 3; i++)
            request[random_below(&seed, sizeof intact)] =
                damage[random_below(&seed, sizeof damage)];

        struct client *c = client_saying("");
        client_send(c, request, sizeof request - 1);
        shutdown(c->fd, SHUT_WR);
        client_await_end(c);
        client_close(c);
        CHECK(!c->was_reset && rig.finishes == rig.requests, "round %d", round);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_malformed_head_is_refused),
        RIG_TEST(test_broken_chunks_abort_the_exchange),
        RIG_TEST(test_a_head_may_be_as_long_as_the_limit_and_no_longer),
        RIG_TEST(test_trailers_and_chunk_extensions_are_capped),
        RIG_TEST(test_any_damage_to_a_request_ends_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
