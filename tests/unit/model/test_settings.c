/* The config file, as editors and people write it. */
/* Runs on: sanitizers, disk. */
#include <stdio.h>
#include <unistd.h>

#include "../testing.h"
#include "base/text.h"
#include "model/settings/settings.h"

struct bytes {
    const char *start;
    size_t size;
};
#define BYTES(literal) \
    { literal, sizeof(literal) - 1 }

/* Through a pipe, as `--config <(...)` gives it. */
static bool read_config(struct settings *s, struct bytes config, struct err *e) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], config.start, config.size), config.size);
    close(ends[1]);
    settings_open(s);
    bool ok = settings_read_file(s, arena_printf(&s->arena, "/proc/self/fd/%d", ends[0]), e);
    close(ends[0]);
    return ok;
}

static void test_every_spelling_means_the_same(UNUSED void **state) {
    static const struct bytes rows[] = {
        BYTES("data = /srv/é#1\nmax_post = 2M\n"),
        BYTES("data=/srv/é#1\nmax_post=2M"),
        BYTES("\uFEFFdata = /srv/é#1\r\n\r\nmax_post = 2 MB \r\n"),
        BYTES("\uFEFF# mine\n[server]\n\tdata: /srv/é#1\n    MAX-POST\t=\t2MiB\n"),
        BYTES("; mine\ndata = /srv/é#1 # here\nmax_post = 2M ; enough\n"),
        BYTES("data = \"/srv/é#1\" # the \"big\" disk\nmax_post = '2M' ; Ann's\n"),
        BYTES("max_post = 1M\ndata = /srv/é#1\nmax_post = 2M\n"),
        BYTES("data\u00a0=\u00a0/srv/é#1\u00a0\nmax_post = 2\u00a0MB\n"),
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct settings s;
        struct err e = {0};
        CHECK(read_config(&s, rows[i], &e), "row %zu: %s", i, e.text);
        CHECK(text_equal(s.data, "/srv/é#1") && s.max_post_bytes == 2 * MIB, "row %zu", i);
        settings_close(&s);
    }
}

static void test_quotes_keep_what_looks_like_a_comment(UNUSED void **state) {
    struct settings s;
    struct err e;
    assert_true(read_config(&s, (struct bytes)BYTES("data = \"/a ;b #c\"\n"), &e));
    assert_string_equal(s.data, "/a ;b #c");
    settings_close(&s);
}

static void check_refusal(struct bytes config, const char *expected) {
    struct settings s;
    struct err e = {0};
    CHECK(!read_config(&s, config, &e) && strstr(e.text, expected), "%s / %s", expected, e.text);
    settings_close(&s);
}

static void test_the_first_fault_is_named_with_its_line(UNUSED void **state) {
    static const struct {
        struct bytes config;
        const char *expected;
    } rows[] = {
        {BYTES("\nmax_psot = 1M\nx = 1"),
         "2: there is no setting \"max_psot\"; the nearest is \"max_post\""},
        {BYTES("# a\n\nlease = 60\n"), "line 3: lease is \"60\", but must be a time"},
        {BYTES("max_post =\n"), "line 1: max_post is \"\""},
        {BYTES("max_side = 1,000\n"), "in digits alone"},
        {BYTES("public_url = https://example.org/photos\n"), "with no path"},
        {BYTES("redis_url = redis://:my secret@host\n"), "redis_url is \"...\""},
        {BYTES("retry_delays = 0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0\n"), "up to 16"},
        {BYTES("lease 60s\nx = 1\n"), "line 1: expected \"key = value\""},
        {BYTES("data = \"/srv\n"), "line 1: put one pair of straight"},
        {BYTES("data = \"/srv\"/x\n"), "line 1: put one pair of straight"},
        {BYTES("data = “/srv”\n"), "line 1: put one pair of straight"},
        {BYTES("# a\rlease = 1s\r"), "line 1: lines end in a bare CR"},
        {BYTES("\xff\xfe#\0\n\0"), "line 1: this is not UTF-8"},
        {BYTES("\0#\0\n"), "line 1: this is not UTF-8"},
        {BYTES("# caf\xe9\ndata = /srv/caf\xe9\n"), "line 2: this is not UTF-8"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) check_refusal(rows[i].config, rows[i].expected);

    char endless[5000];
    memset(endless, '#', sizeof endless);
    check_refusal((struct bytes){endless, sizeof endless}, "line 1: a line may have at most 4094");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_spelling_means_the_same),
        cmocka_unit_test(test_quotes_keep_what_looks_like_a_comment),
        cmocka_unit_test(test_the_first_fault_is_named_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
