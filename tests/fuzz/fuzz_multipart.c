/* A form means the same however it arrives, and any bytes pass through one unchanged. The input is
 * a Content-Type, a line feed, and a body. */
/* Runs on: sanitizers. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "http/multipart.h"

static bool on_part(void *transcript, const struct multipart_part *part, struct err *e UNUSED) {
    REQUIRE(part->name && (!part->filename || *part->filename));
    buffer_printf(transcript, "<%s|%s|%s>", part->name, part->filename ? part->filename : "-",
                  part->content_type ? part->content_type : "-");
    return true;
}

static bool on_data(void *context, const char *bytes, size_t size, struct err *e UNUSED) {
    struct buffer *transcript = context;
    REQUIRE(transcript->size > 0 && size > 0); /* no data before a part */
    buffer_add(transcript, bytes, size);
    return true;
}

/* All that the callbacks were told, and then the error, if any. */
static struct buffer transcript_of(const char *type, const uint8_t *body, size_t size,
                                   enum split split) {
    struct buffer transcript = {0};
    struct arena arena = {0};
    struct err e;
    struct multipart_callbacks callbacks = {on_part, on_data, &transcript};
    struct multipart *m = multipart_open(&arena, type, &callbacks, &e);
    bool ok = m != NULL;
    for (size_t at = 0, count; ok && at < size; at += count) {
        count = split_next(split, body + at, size - at);
        char *piece = exact_copy(body + at, count);
        ok = multipart_feed(m, piece, count, &e);
        free(piece);
    }
    if (!ok || !multipart_finish(m, &e)) buffer_add_text(&transcript, e.text);
    arena_release(&arena);
    return transcript;
}

static void check_any_split(const char *type, const uint8_t *body, size_t size) {
    struct buffer whole = transcript_of(type, body, size, SPLIT_NOWHERE);
    for (enum split split = SPLIT_EVERYWHERE; split < SPLIT_COUNT; split++) {
        struct buffer cut = transcript_of(type, body, size, split);
        REQUIRE(buffers_equal(&cut, &whole));
        buffer_release(&cut);
    }
    buffer_release(&whole);
}

static void check_round_trip(const uint8_t *content, size_t size) {
    if (memmem(content, size, "--bb", 4)) return;
    struct buffer form = {0};
    ADD(&form, "--bb\r\n\r\n");
    buffer_add(&form, content, size);
    ADD(&form, "\r\n--bb--");

    struct buffer wanted = {0};
    ADD(&wanted, "<|-|->");
    buffer_add(&wanted, content, size);
    struct buffer transcript = transcript_of("multipart/form-data; boundary=bb",
                                             (uint8_t *)form.bytes, form.size, SPLIT_UNEVENLY);
    REQUIRE(buffers_equal(&transcript, &wanted));
    buffer_release(&transcript);
    buffer_release(&wanted);
    buffer_release(&form);
}

static void check(const uint8_t *bytes, size_t size) {
    check_round_trip(bytes, size);
    const uint8_t *line_end = memchr(bytes, '\n', size);
    if (!line_end) return;
    size_t type_size = (size_t)(line_end - bytes);
    struct arena arena = {0};
    check_any_split(arena_copy(&arena, bytes, type_size), line_end + 1, size - type_size - 1);
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED("multipart/form-data; boundary=b\n--b\r\n\r\nheron\r\n--b\r\n\r\n\r\n--b--");
    SEED("multipart/form-data; charset=x; boundary=\"b-\"\nbefore\r\n--b- \t\r\n"
         "Content-Disposition: form-data; name=\"a%22\"; filename=\"b\\\"c\\\"\r\n"
         "Content-Type: image/png\r\n\r\n\r\r\n--b\r\n--b--x\r\n--b---\r\nafter");
    SEED("multipart/form-data;boundary=b\n--b\r\nContent-Transfer-Encoding: binary\r\n"
         "Content-Disposition: form-data;\r\n filename*=UTF-8''h%C3%A9%00\r\n\r\nx\r\n--b--\r\n");
}

const struct target target = {add_seeds, check, .rounds = 5000};
