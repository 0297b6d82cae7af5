/* A request's head and the framing of its body mean the same however they arrive. */
/* Runs on: sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "http/head.h"

enum { HEAD_MAX_BYTES = 1024, FRAMING_MAX_BYTES = 128 };

struct reading {
    enum { UNFINISHED, FINISHED, REFUSED } outcome;
    size_t used_bytes;
    struct buffer body;
};

static void require_valid_request(const struct http_exchange *x) {
    REQUIRE(*x->method && x->path[0] == '/' && x->body_bytes >= HTTP_LENGTH_UNKNOWN);
    for (const char *c = x->path; *c; c++) REQUIRE(*c > ' ' && *c < 0x7f && !strchr("?#", *c));
    for (const char *c = x->query; *c; c++) REQUIRE(*c > ' ' && *c < 0x7f && *c != '#');
    for (size_t i = 0; i < x->header_count; i++) {
        struct span name = span_of(x->headers[i].name);
        struct span value = span_of(x->headers[i].value);
        REQUIRE(name.size > 0 && span_token_size(name) == name.size);
        REQUIRE(span_trim(value).size == value.size && !strpbrk(x->headers[i].value, "\r\n"));
    }
}

static bool read_head(struct reading *r, const uint8_t *bytes, size_t size, enum split split) {
    struct head_scan scan = {0};
    enum head_state state = HEAD_PARTIAL;
    struct err e;
    for (size_t arrived = 0; state == HEAD_PARTIAL && arrived < size;) {
        arrived += split_next(split, bytes + arrived, size - arrived);
        state = head_scan(&scan, (struct span){(const char *)bytes, arrived}, HEAD_MAX_BYTES, &e);
        REQUIRE(scan.size <= arrived);
    }
    if (state == HEAD_REFUSED) r->outcome = REFUSED;
    r->used_bytes = scan.size;
    return state == HEAD_COMPLETE;
}

static bool feed(struct reading *r, struct body *body, struct span input) {
    for (int idle_steps = 0; input.size > 0 && body->left_bytes != 0;) {
        struct span before = input;
        struct span piece;
        struct err e;
        if (!body_next(body, &input, FRAMING_MAX_BYTES, &piece, &e)) return false;
        r->used_bytes += before.size - input.size;
        idle_steps = input.size < before.size ? 0 : idle_steps + 1;
        REQUIRE(idle_steps < 3);
        if (piece.size == 0) continue;
        REQUIRE(piece.bytes >= before.bytes && piece.bytes + piece.size <= input.bytes);
        buffer_add(&r->body, piece.bytes, piece.size);
    }
    return true;
}

static bool read_body(struct reading *r, struct body *body, const uint8_t *bytes, size_t size,
                      enum split split) {
    bool ok = true;
    while (ok && r->used_bytes < size && body->left_bytes != 0) {
        size_t count = split_next(split, bytes + r->used_bytes, size - r->used_bytes);
        char *copy = exact_copy(bytes + r->used_bytes, count);
        ok = feed(r, body, (struct span){copy, count});
        free(copy);
    }
    return ok;
}

static struct reading read_request(const uint8_t *bytes, size_t size, enum split split) {
    struct reading r = {0};
    if (!read_head(&r, bytes, size, split)) return r;

    struct http_exchange x = {0};
    struct body body = {0};
    struct head_options options = {0};
    struct err e;
    bool ok = head_parse((struct span){(const char *)bytes, r.used_bytes}, &x, &body, &options, &e);
    if (ok) require_valid_request(&x);
    if (!ok || !read_body(&r, &body, bytes, size, split)) {
        r.outcome = REFUSED;
    } else if (body.left_bytes == 0) {
        r.outcome = FINISHED;
        REQUIRE(x.body_bytes == HTTP_LENGTH_UNKNOWN || x.body_bytes == (int64_t)r.body.size);
    }
    arena_release(&x.arena);
    return r;
}

static void check(const uint8_t *bytes, size_t size) {
    struct reading whole = read_request(bytes, size, SPLIT_NOWHERE);
    for (enum split split = SPLIT_EVERYWHERE; split < SPLIT_COUNT; split++) {
        struct reading cut = read_request(bytes, size, split);
        REQUIRE(cut.outcome == whole.outcome);
        if (whole.outcome != REFUSED)
            REQUIRE(cut.used_bytes == whole.used_bytes && buffers_equal(&cut.body, &whole.body));
        buffer_release(&cut.body);
    }
    buffer_release(&whole.body);
}

static void add_seeds(void) {
    SEED("GET /photos?q=h\xc3\xa9ron HTTP/1.1\r\nHost: a:80\r\nConnection: close\r\n\r\n");
    SEED("OPTIONS * HTTP/1.0\r\nConnection: keep-alive, upgrade\r\nUpgrade: h2c\r\n\r\n");
    SEED("PUT http://[::1]/a HTTP/1.1\r\nHost: b\r\nExpect: 100-continue\r\n"
         "Content-Length: 5\r\n\r\nheronGET");
    SEED("POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
         "5\r\nheron\r\n00A;a=\"b\";c\r\n0123\r\n6789\r\n0\r\nTrailer: x\r\n\r\nGET");
    SEED("PATCH / HTTP/1.1\r\nHost:a\r\nTransfer-Encoding:chunked\r\n\r\n1\r\na\r\n0\r\n\r\n");
}

const struct target target = {add_seeds, check, .rounds = 20000};
