/* The string helpers, and above all that text_repair makes any bytes safe. */
/* Runs on: sanitizers, disk. */
#include "../testing.h"
#include "base/text.h"

#define BAD "\uFFFD"

static void test_comparing(UNUSED void **state) {
    assert_true(text_equal("a", "a") && text_equal_any_case("aB", "Ab"));
    assert_false(text_equal("a", "A") || text_equal(NULL, NULL) || text_equal_any_case("", NULL));
    assert_string_equal(text_after("sg_1", "sg_"), "1");
    assert_true(!text_after("s", "sg_") && !text_after(NULL, ""));
    assert_true(text_ends_with("a.js", ".js") && !text_ends_with("js", ".js"));

    static const char *const names[] = {NULL, "one", "two"};
    assert_int_equal(text_index("two", names, COUNT(names)), 2);
    assert_int_equal(text_index(NULL, names, COUNT(names)), -1);
}

static void test_copying_and_trimming(UNUSED void **state) {
    char small[4];
    TEXT_COPY(small, "abcdef");
    assert_string_equal(small, "abc");
    TEXT_COPY(small, NULL);
    assert_string_equal(small, "");
    assert_string_equal(text_trim((char[]){" \ta b\r\n"}), "a b");
    assert_string_equal(text_trim((char[]){"  "}), "");
}

static void test_distance(UNUSED void **state) {
    assert_int_equal(text_distance("kitten", "sitting"), 3);
    assert_int_equal(text_distance("", "abc"), 3);
    assert_int_equal(text_distance("same", "same"), 0);
    char endless[500] = "";
    memset(endless, 'x', sizeof endless - 1);
    assert_int_equal(text_distance(endless, ""), 64);
}

static void test_counts(UNUSED void **state) {
    static const char *const refused[] = {NULL, "",    "-1",  "+1",  " 1",
                                          "1 ", "1.0", "1e3", "0x1", "9223372036854775808"};
    int64_t count = 0;
    for (size_t i = 0; i < COUNT(refused); i++)
        CHECK(!text_to_count(refused[i], &count), "row %zu", i);
    assert_true(text_to_count("9223372036854775807", &count) && count == INT64_MAX);
    assert_true(text_to_count("010", &count) && count == 10);
}

static void test_hexadecimal(UNUSED void **state) {
    char hex[7];
    text_to_hex(hex, "\x00\x9a\xff", 3);
    assert_string_equal(hex, "009aff");
    assert_true(text_is_hex(hex, 6));
    assert_false(text_is_hex(hex, 5) || text_is_hex(hex, 7) || text_is_hex("9A", 2));
}

static void test_repair(UNUSED void **state) {
    static const char right_to_left[] = {'a', '\xe2', '\x80', '\xae', 0};
    static const char *const rows[][2] = {
        {"Génie, 微信 100% <b>🦆", "Génie, 微信 100% <b>🦆"},
        {"\x1b[2J\r\n\x7f", BAD "[2J" BAD BAD BAD},
        {"\xc2\x9b", BAD}, /* a terminal's one-character CSI */
        {right_to_left, "a" BAD},
        {"caf\xe9", "caf" BAD},
        {"\xc0\xaf", BAD BAD},                 /* overlong */
        {"\xed\xa0\x80", BAD BAD BAD},         /* a surrogate */
        {"\xf4\x90\x80\x80", BAD BAD BAD BAD}, /* past U+10FFFF */
        {"\xe5\xbe", BAD BAD},
    };
    struct arena a = {0};
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_string_equal(text_repair(&a, rows[i][0], SIZE_MAX), rows[i][1]);
    assert_string_equal(text_repair(&a, "a微信", 6), "a微");
    arena_release(&a);
}

static void test_repaired_noise_fits_and_needs_no_second_repair(UNUSED void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        struct arena a = {0};
        char noise[16] = "";
        for (size_t i = 0; i < sizeof noise - 1; i++) noise[i] = (char)random_below(&seed, 256);
        size_t max_bytes = random_below(&seed, 50);
        const char *repaired = text_repair(&a, noise, max_bytes);
        assert_true(strlen(repaired) <= max_bytes);
        assert_string_equal(text_repair(&a, repaired, SIZE_MAX), repaired);
        arena_release(&a);
    }
}

static void test_sizes(UNUSED void **state) {
    assert_string_equal(text_of_size(0).text, "0 bytes");
    assert_string_equal(text_of_size(1).text, "1 byte");
    assert_string_equal(text_of_size(1023).text, "1023 bytes");
    assert_string_equal(text_of_size(MIB - 1).text, "1.0 MiB");
    assert_string_equal(text_of_size(25 * MIB).text, "25 MiB");
    assert_string_equal(text_of_size(1536 * MIB).text, "1.5 GiB");
    assert_string_equal(text_of_size(INT64_MAX).text, "8388608 TiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_comparing),
        cmocka_unit_test(test_copying_and_trimming),
        cmocka_unit_test(test_distance),
        cmocka_unit_test(test_counts),
        cmocka_unit_test(test_hexadecimal),
        cmocka_unit_test(test_repair),
        cmocka_unit_test(test_repaired_noise_fits_and_needs_no_second_repair),
        cmocka_unit_test(test_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
