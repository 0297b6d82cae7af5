/* The small grammars of headers and queries. Each is tried on the input, and must also find the
 * input again after it was written in that grammar. */
/* Runs on: sanitizers. */
#include <sodium.h>
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "http/conditions.h"
#include "http/fields.h"
#include "http/tus_fields.h"

static void check_range(const char *text) {
    static const int64_t sizes[] = {0, 1, 500, 1LL << 32, INT64_MAX};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        struct byte_range range;
        if (range_select(text, sizes[i], &range) == RANGE_PART)
            REQUIRE(range.start >= 0 && range.size > 0 && range.size <= sizes[i] - range.start);
        else
            REQUIRE(range.start == 0 && range.size == sizes[i]);
    }
}

static void check_etags(struct arena *a, const char *text) {
    REQUIRE(etag_is_exactly(text, "tag") == text_equal(text, "\"tag\""));
    if (etag_is_listed(text, "tag")) REQUIRE(text_equal(text, "*") || strstr(text, "tag"));
    if (!strchr(text, '"'))
        REQUIRE(etag_is_listed(arena_printf(a, "\"%s\", W/\"tag\"", text), "tag"));
}

static void check_query(struct arena *a, const char *text) {
    const char *value = http_query_value(a, text, "q");
    REQUIRE(!value || strlen(value) < strlen(text));
    const char *encoded = http_encode(a, text);
    const char *query = arena_printf(a, "x%s=1&%s=%s&%s=2", encoded, encoded, encoded, encoded);
    REQUIRE(text_equal(http_query_value(a, query, text), text));
}

static void check_cookies(struct arena *a, const char *text) {
    const char *value = http_cookie(a, text, "id");
    REQUIRE(!value || (strstr(text, value) && !strchr(value, ';')));
    const char *with_one_more = arena_printf(a, "%s; id=last", text);
    REQUIRE(text_equal(http_cookie(a, with_one_more, "id"), value ? value : "last"));
}

static void check_codings(struct arena *a, const char *text) {
    if (http_accepts_coding(text, "gzip")) REQUIRE(strcasestr(text, "gzip"));
    REQUIRE(!http_accepts_coding(arena_printf(a, "gzip;q=0.0,%s", text), "gzip"));
}

static void check_disposition(struct arena *a, const char *filename) {
    int quotes = 0;
    for (const char *c = http_disposition(a, "inline", filename); *c; c++) {
        REQUIRE(*c >= ' ' && *c < 0x7f && *c != '\\');
        quotes += *c == '"';
    }
    REQUIRE(quotes == 2);
}

static void check_tus(struct arena *a, const char *text) {
    const char *value, *algorithm, *hex;
    struct err e;
    if (tus_metadata_value(a, text, "filename", &value, &e) && value)
        REQUIRE(strstr(text, "filename") && strlen(value) < strlen(text));
    if (tus_checksum_parse(a, text, &algorithm, &hex, &e))
        REQUIRE(text_after(text, algorithm) && *hex && text_is_hex(hex, strlen(hex) / 2 * 2));

    size_t size = strlen(text);
    if (size == 0 || size > 2000) return;
    char *base64 = arena_new(a, 2 * size + 4);
    sodium_bin2base64(base64, 2 * size + 4, (const uint8_t *)text, size,
                      sodium_base64_VARIANT_ORIGINAL);
    const char *pair = arena_printf(a, "key %s", base64);
    REQUIRE(tus_metadata_value(a, pair, "key", &value, &e) && text_equal(value, text));
    REQUIRE(tus_checksum_parse(a, pair, &algorithm, &hex, &e) && text_is_hex(hex, 2 * size));
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    const char *text = arena_copy(&arena, bytes, size);
    check_range(text);
    check_etags(&arena, text);
    check_query(&arena, text);
    check_cookies(&arena, text);
    check_codings(&arena, text);
    check_disposition(&arena, text);
    check_tus(&arena, text);
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED("bytes=0-499");
    SEED("bytes=-500");
    SEED("bytes=922337203685477579-9223372036854775807");
    SEED("\"tag\"");
    SEED("W/\"a,b\", \"tag\"");
    SEED("a=1&%71=h%C3%A9+%00%&q");
    SEED("a=b; id=\"c\"; id");
    SEED("br;q=1.0, GZIP ; q=0.5, *;q=0");
    SEED("filetype aW1hZ2U=, filename aGVyb24,empty");
    SEED("sha1 Kq5sNclPz7QV2+lfQIuc6R7oRu0=");
}

const struct target target = {add_seeds, check, .rounds = 10000};
