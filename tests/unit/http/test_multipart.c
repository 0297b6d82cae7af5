/* Each form is read into a transcript, "[name|filename|type]content" for every part. */
/* Runs on: sanitizers, disk. */
#include "base/text.h"
#include "http/multipart.h"
#include "rig.h"

#define FORM_TYPE "multipart/form-data; boundary=edge"
#define PART "--edge\r\nContent-Disposition: form-data; name=a\r\n\r\n"
#define END "\r\n--edge--\r\n"

static bool on_part(void *context, const struct multipart_part *part, struct err *e) {
    if (text_equal(part->name, "unwanted")) return fail(e, ERR_DENIED, "an unwanted part");
    buffer_printf(context, "[%s|%s|%s]", part->name, part->filename ? part->filename : "-",
                  part->content_type ? part->content_type : "-");
    return true;
}

static bool on_data(void *context, const char *bytes, size_t size, struct err *e) {
    if (memchr(bytes, '!', size)) return fail(e, ERR_FULL, "an unwanted byte");
    buffer_add(context, bytes, size);
    return true;
}

struct outcome {
    const char *transcript;
    size_t size;
    struct err e;
};

/* Each piece has memory of its own, so that the sanitizer sees any look beyond it. */
static struct outcome parse(const char *type, const char *form, size_t size, size_t piece_max) {
    struct arena arena = {0};
    struct buffer transcript = {0};
    struct outcome outcome = {0};
    struct multipart_callbacks callbacks = {on_part, on_data, &transcript};
    struct multipart *m = multipart_open(&arena, type, &callbacks, &outcome.e);
    const void *last_allocation = arena.newest;

    bool ok = m != NULL;
    for (uint64_t seed = size + piece_max; ok && size > 0;) {
        size_t wanted = 1 + random_below(&seed, piece_max);
        size_t piece_size = SMALLER(wanted, size);
        char *piece = memcpy(heap_new(piece_size), form, piece_size);
        ok = multipart_feed(m, piece, piece_size, &outcome.e);
        free(piece);
        form += piece_size;
        size -= piece_size;
    }
    ok = ok && multipart_finish(m, &outcome.e);
    assert_int_equal(ok, outcome.e.code == ERR_NONE);
    assert_ptr_equal(arena.newest, last_allocation);

    outcome.transcript = arena_copy(&test_arena, transcript.bytes, transcript.size);
    outcome.size = transcript.size;
    buffer_release(&transcript);
    arena_release(&arena);
    return outcome;
}

static const size_t piece_limits[] = {1, 3, 17, 200, GIB};

static void check_read_as(const char *type, const char *form, const char *transcript) {
    for (size_t i = 0; i < COUNT(piece_limits); i++) {
        struct outcome outcome = parse(type, form, strlen(form), piece_limits[i]);
        CHECK(outcome.e.code == ERR_NONE, "%.100s gave %s", form, outcome.e.text);
        assert_string_equal(outcome.transcript, transcript);
    }
}

static void check_refused(const char *type, const char *form, enum err_code code,
                          const char *hint) {
    for (size_t i = 0; i < COUNT(piece_limits); i++) {
        struct err e = parse(type, form, strlen(form), piece_limits[i]).e;
        CHECK(e.code == code && strstr(e.text, hint), "%.100s gave %s", form, e.text);
    }
}

static void test_the_shapes_of_a_form(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {PART "1\r\n" PART "2\r\n" END, "[a|-|-]1[a|-|-]2\r\n"},
        {"preamble\r\n" PART "1" END "epilogue\r\n" PART, "[a|-|-]1"},
        {PART "1\r\n--edge--", "[a|-|-]1"},
        {PART "\r\n" PART "--edge--", "[a|-|-][a|-|-]"},
        {"--edge \t\r\n\r\n1\r\n--edge-- \r\n", "[|-|-]1"},
        {"--edge--\r\n", ""},
        {PART "--edges\r\n--edge--x\r\n--edge-" END, "[a|-|-]--edges\r\n--edge--x\r\n--edge-"},
        {"--edge\r\ncontent-type:  image/png \r\nContent-Transfer-Encoding: binary\r\n"
         "CONTENT-DISPOSITION: form-data;\r\n name=a\r\n\r\n" END,
         "[a|-|image/png]"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) check_read_as(FORM_TYPE, rows[i][0], rows[i][1]);
    check_read_as("Multipart/Form-Data; charset=utf-8; Boundary=\"a; b=c\"",
                  "--a; b=c\r\n\r\n1\r\n--a; b=c--", "[|-|-]1");
}

static void test_names_are_read_as_the_client_meant_them(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"name=\"f\"; filename=\"雪 é.jpg\"", "f|雪 é.jpg"},
        {"filename=a.jpg ; NAME = f", "f|a.jpg"},
        {"name=\"%22\"; filename=\"a%22b%0D%0Ac\"", "\"|a\"b\r\nc"},
        {"filename=\"100%25 %20 %2 %\"", "|100%25 %20 %2 %"},
        {"filename=\"a; name=b\"", "|a; name=b"},
        {"name=\"; filename=x\"", "; filename=x|-"},
        {"filename=\"C:\\new\\\\a.jpg\"", "|C:\\new\\\\a.jpg"},
        {"filename=\"a\\\"", "|a\\"},
        {"filename=\"a\\\"; name=\"f\"", "f|a\\"},
        {"filename=\"say \\\"hi\\\"\"; name=f", "f|say \"hi\""},
        {"filename=\"a\\\"; b.jpg\"", "|a\"; b.jpg"},
        {"filename=\"e.jpg\"; filename*=utf-8'fr'%C3%A9%2522.jpg", "|é%22.jpg"},
        {"filename*=UTF-8''a+b", "|a+b"},
        {"filename*=ISO-8859-1''%E9; filename=e", "|e"},
        {"filename*=broken; filename=\"unclosed", "|unclosed"},
        {"name=f; filename=\"\"", "f|-"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        check_read_as(FORM_TYPE,
                      arena_printf(&test_arena,
                                   "--edge\r\nContent-Disposition: form-data; %s\r\n\r\n" END,
                                   rows[i][0]),
                      arena_printf(&test_arena, "[%s|-]", rows[i][1]));
}

static void test_a_bad_form_is_refused(void **state) {
    (void)state;
    check_refused(NULL, "", ERR_MEDIA_TYPE, "multipart/form-data");
    check_refused("multipart/form-data", "", ERR_INVALID, "boundary");
    check_refused("multipart/form-data; boundary=\"\"", "", ERR_INVALID, "boundary");
    check_refused(FORM_TYPE, "--other--\r\n", ERR_INVALID, "lacks the boundary");
    check_refused(FORM_TYPE, "--edge\r\nword\r\n\r\n" END, ERR_INVALID, "colon");
    check_refused(FORM_TYPE, "--edge\r\nContent-Transfer-Encoding: base64\r\n\r\n" END, ERR_INVALID,
                  "as they are");
    check_refused(FORM_TYPE, "--edge\r\nContent-Disposition: x; name=unwanted\r\n\r\n" END,
                  ERR_DENIED, "unwanted part");
    check_refused(FORM_TYPE, PART "!" END, ERR_FULL, "unwanted byte");

    static const char whole[] = PART "1\r\n" PART "2\r\n--edge--";
    for (size_t size = 0; size < strlen(whole); size++)
        assert_int_equal(parse(FORM_TYPE, whole, size, 5).e.code, ERR_INVALID);
}

static const char *padded(const char *start, const char *filler, size_t times, const char *end) {
    return arena_printf(&test_arena, "%s%s%s", start, repeated(filler, times), end);
}

static void test_limits(void **state) {
    (void)state;
    check_read_as(FORM_TYPE, padded("", PART "\r\n", 1000, "--edge--"), repeated("[a|-|-]", 1000));
    check_refused(FORM_TYPE, repeated(PART "\r\n", 1001), ERR_TOO_LARGE, "1000 parts");
    check_refused(FORM_TYPE, padded("--edge\r\n", "A: b\r\n", 3000, ""), ERR_TOO_LARGE, "16 KiB");
    check_refused(FORM_TYPE, padded("", "a", 65 * KIB, END), ERR_INVALID, "64 KiB");
    check_refused(FORM_TYPE, padded(PART END, "a", 65 * KIB, ""), ERR_INVALID, "64 KiB");
    check_refused(FORM_TYPE, padded("--edge", " ", 400, "\r\n"), ERR_INVALID, "400 bytes");
    check_refused(padded(FORM_TYPE, "a", 197, ""), "", ERR_INVALID, "1 to 200");
}

/* Near misses of a delimiter line; none starts with what would complete another. */
static void add_tricky_content(struct buffer *b, uint64_t *seed) {
    static const char *const pieces[] = {
        "\r",
        "\n",
        "\r\n",
        "\r\n-x",
        "\r\n--edgx",
        "\r\n--edgex",
        "\r\n--edge-x",
        "\r\n--edge--x",
        "\r\n--edge \t-",
        "\r\n--edge\rx",
        "x\n--edge\r\n",
        "\r\n--edge\n",
        "x--edge--\r\n",
        "\r\n--edge--\r\r",
        "\r\n--EDGE\r\n",
    };
    for (size_t count = random_below(seed, 12); count > 0; count--) {
        buffer_add_text(b, pieces[random_below(seed, COUNT(pieces))]);
        if (random_below(seed, 4) == 0) buffer_add(b, "\0\xff", 2);
    }
}

static void test_any_content_survives_any_split(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 2000; round++) {
        uint64_t seed = round;
        struct buffer form = {0}, expected = {0};
        for (size_t parts = 1 + random_below(&seed, 4); parts > 0; parts--) {
            buffer_add_text(&form, "\r\n" PART);
            buffer_add_text(&expected, "[a|-|-]");
            size_t start = form.size;
            add_tricky_content(&form, &seed);
            buffer_add(&expected, form.bytes + start, form.size - start);
        }
        buffer_add_text(&form, END);

        for (size_t i = 0; i < COUNT(piece_limits); i++) {
            struct outcome outcome = parse(FORM_TYPE, form.bytes, form.size, piece_limits[i]);
            CHECK(outcome.e.code == ERR_NONE && outcome.size == expected.size &&
                      memcmp(outcome.transcript, expected.bytes, expected.size) == 0,
                  "seed %d", (int)round);
        }
        buffer_release(&form);
        buffer_release(&expected);
    }
}

static void test_a_damaged_form_has_one_outcome_for_every_split(void **state) {
    (void)state;
    static const char intact[] = PART "1\r\n--edge\r\nContent-Disposition: x; name=\"b\\\"c\"; "
                                      "filename*=UTF-8''%41\r\n\r\n2" END;
    static const char damage[] = "\r\n-\"\\;=:%' ";
    for (uint64_t round = 0; round < 5000; round++) {
        uint64_t seed = round;
        char *form = arena_text(&test_arena, intact);
        size_t size = strlen(intact);
        for (uint64_t i = 0; i <= round % 4; i++) {
            size_t at = random_below(&seed, size);
            form[at] = damage[random_below(&seed, sizeof damage)];
        }
        struct outcome whole = parse(FORM_TYPE, form, size, GIB);
        struct outcome split = parse(FORM_TYPE, form, size, 1 + round % 9);
        assert_string_equal(split.e.text, whole.e.text);
        if (whole.e.code == ERR_NONE) assert_string_equal(split.transcript, whole.transcript);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_shapes_of_a_form),
        cmocka_unit_test(test_names_are_read_as_the_client_meant_them),
        cmocka_unit_test(test_a_bad_form_is_refused),
        cmocka_unit_test(test_limits),
        cmocka_unit_test(test_any_content_survives_any_split),
        cmocka_unit_test(test_a_damaged_form_has_one_outcome_for_every_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
