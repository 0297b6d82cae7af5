/* Validators and ranges, served from memory and from files. */
/* Runs on: sanitizers, disk. */
#include <sys/mman.h>
#include <unistd.h>

#include "http/conditions.h"
#include "rig.h"

static void serve_file(const void *bytes, size_t size) {
    int fd = client_on(memfd_create("entity", MFD_CLOEXEC))->fd;
    assert_int_equal(write(fd, bytes, size), size);
    rig.entity = (struct http_entity){.etag = "v1", .size = (int64_t)size, .fd = fd};
}

static void test_range_grammar(void **state) {
    (void)state;
    static const struct {
        const char *header;
        int64_t entity_size;
        enum range_kind kind;
        struct byte_range range;
    } rows[] = {
        {"bytes=0-0", 10, RANGE_PART, {0, 1}},
        {"Bytes= 2-4", 10, RANGE_PART, {2, 3}},
        {"bytes=9-", 10, RANGE_PART, {9, 1}},
        {"bytes=5-10", 10, RANGE_PART, {5, 5}},
        {"bytes=5-99999999999999999999", 10, RANGE_PART, {5, 5}},
        {"bytes=-3", 10, RANGE_PART, {7, 3}},
        {"bytes=-99999999999999999999", 10, RANGE_PART, {0, 10}},
        {"bytes=5368709120-", 6 * GIB, RANGE_PART, {5 * GIB, GIB}},
        {"bytes=10-", 10, RANGE_UNSATISFIABLE, {0, 10}},
        {"bytes=99999999999999999999-", 10, RANGE_UNSATISFIABLE, {0, 10}},
        {"bytes=-0", 10, RANGE_UNSATISFIABLE, {0, 10}},
        {"bytes=0-", 0, RANGE_UNSATISFIABLE, {0, 0}},
        {"bytes=-1", 0, RANGE_WHOLE, {0, 0}},
    };
    static const char *const ignored[] = {
        NULL,        "",          "bytes",     "bytes=",    "bytes=-",   "bytes=3",
        "bytes=4-2", "bytes=a-b", "bytes=--1", "bytes=+1-", "items=0-1", "bytes=0-1,3-4",
    };
    struct byte_range range;
    for (size_t i = 0; i < COUNT(rows); i++)
        CHECK(range_select(rows[i].header, rows[i].entity_size, &range) == rows[i].kind &&
                  range.start == rows[i].range.start && range.size == rows[i].range.size,
              "%s", rows[i].header);
    for (size_t i = 0; i < COUNT(ignored); i++)
        CHECK(range_select(ignored[i], 10, &range) == RANGE_WHOLE && range.size == 10, "row %zu",
              i);
}

static void check_conditional_requests(void) {
    static const struct {
        const char *headers;
        int status;
        const char *body, *in_head;
    } rows[] = {
        {"A: b", 200, "0123456789", "ETag: \"v1\"\r\nAccept-Ranges: bytes\r\n"},
        {"If-None-Match: \"v1\"", 304, "", "ETag: \"v1\"\r\n"},
        {"If-None-Match: \"a,b\", W/\"v1\"", 304, "", ""},
        {"If-None-Match: \"a\"\r\nIf-None-Match: \"v1\"", 304, "", ""},
        {"If-None-Match: *\r\nRange: bytes=20-", 304, "", ""},
        {"If-None-Match: \"v\", \"V1\", \"v11\", \"*\"", 200, "0123456789", ""},
        {"If-None-Match: \"a\"v1\"b\", \"v1", 200, "0123456789", ""},
        {"Range: bytes=2-4", 206, "234", "Content-Range: bytes 2-4/10\r\n"},
        {"Range: bytes=-1\r\nIf-Range: \"v1\"", 206, "9", "Content-Range: bytes 9-9/10\r\n"},
        {"Range: bytes=-1\r\nIf-Range: W/\"v1\"", 200, "0123456789", ""},
        {"Range: bytes=20-\r\nIf-Range: \"v0\"", 200, "0123456789", ""},
        {"Range: bytes=-1\r\nIf-Range: Mon, 01 Jul 2024 08:15:00 GMT", 200, "0123456789", ""},
        {"Range: bytes=0-1,3-4", 200, "0123456789", ""},
        {"Range: bytes=10-", 416, "The range selects none of the 10 bytes.", "bytes */10\r\n"},
    };
    struct client *c = client_saying("HEAD /entity HTTP/1.1\r\n" HOST "\r\n");
    struct reply r = client_reply_head(c);
    assert_true(reply_has(&r, "Content-Length: 10\r\n"));

    for (size_t i = 0; i < COUNT(rows); i++) {
        client_say(c, arena_printf(&test_arena, "GET /entity HTTP/1.1\r\n" HOST "%s\r\n\r\n",
                                   rows[i].headers));
        r = client_reply(c);
        CHECK(r.status == rows[i].status && reply_has(&r, rows[i].in_head), "%s", rows[i].headers);
        assert_string_equal(r.body, rows[i].body);
        assert_int_equal(rig.finished_status, r.status);
        assert_int_equal(rig.sent_bytes, r.size);
    }
}

static void test_conditional_requests(void **state) {
    (void)state;
    rig_start();
    rig.entity = (struct http_entity){.etag = "v1", .size = 10, .bytes = "0123456789"};
    check_conditional_requests();
    serve_file("0123456789", 10);
    check_conditional_requests();
}

static void test_entities_of_any_size_arrive_whole(void **state) {
    (void)state;
    static const size_t sizes[] = {0, 1, 64 * KIB - 1, 64 * KIB, 64 * KIB + 1, 12 * MIB + 7};
    rig_start();
    struct client *c = client_saying("");
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        size_t size = sizes[i / 2];
        const char *bytes = noise(size);
        serve_file(bytes, size);
        if (i % 2) rig.entity.bytes = bytes;

        client_say(c, GET("/entity"));
        struct reply r = client_reply(c);
        CHECK(r.status == 200 && r.size == size && !memcmp(r.body, bytes, size), "%zu", size);
        AWAIT(rig.finishes == rig.requests);
        assert_int_equal(rig.sent_bytes, size);
    }
}

static void test_a_huge_file_is_read_only_as_far_as_the_client_goes(void **state) {
    (void)state;
    rig_start();
    serve_file("", 0);
    assert_int_equal(pwrite(rig.entity.fd, "end", 3, 5 * GIB), 3);
    rig.entity.size = 5 * GIB + 3;

    for (int wait_ms = 0; wait_ms <= 100; wait_ms += 20) {
        struct client *c = client_saying(GET("/entity"));
        assert_int_equal(client_reply_head(c).status, 200);
        rig_run_for(wait_ms);
        client_close(c);
        AWAIT(rig.finishes == rig.requests);
        assert_in_range(rig.sent_bytes, 1, 64 * MIB);
    }
    assert_int_equal(rig.aborts, 0);
    assert_string_equal(ask("GET /entity HTTP/1.0\r\nRange: bytes=-3\r\n\r\n").body, "end");
}

static void test_a_file_that_ends_early_ends_the_connection(void **state) {
    (void)state;
    rig_start();
    serve_file("short", 5);
    rig.entity.size = 6;
    struct client *c = client_saying(GET("/entity") GET("/hello"));
    assert_int_equal(client_reply_head(c).status, 200);
    client_await_end(c);
    assert_string_equal(c->received.bytes, "short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_range_grammar),
        RIG_TEST(test_conditional_requests),
        RIG_TEST(test_entities_of_any_size_arrive_whole),
        RIG_TEST(test_a_huge_file_is_read_only_as_far_as_the_client_goes),
        RIG_TEST(test_a_file_that_ends_early_ends_the_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
