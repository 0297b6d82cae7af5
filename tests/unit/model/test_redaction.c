/* A veil comes from a render's child, which a hostile file may have taken over. */
/* Runs on: sanitizers, disk. */
#include <endian.h>

#include "../testing.h"
#include "model/redaction.h"

#define FILE_BYTES 100

static bool is_valid(const uint64_t *numbers, size_t count) {
    uint64_t bytes[16];
    for (size_t i = 0; i < count; i++) bytes[i] = htobe64(numbers[i]);
    return redaction_is_valid((struct redaction){(uint8_t *)bytes, count * sizeof *bytes},
                              FILE_BYTES);
}
#define IS_VALID(...) is_valid((uint64_t[]){__VA_ARGS__}, COUNT(((uint64_t[]){__VA_ARGS__})))

static void test_a_redaction_keeps_part_of_the_file(UNUSED void **state) {
    assert_true(IS_VALID(FILE_BYTES, 0));
    assert_false(IS_VALID(FILE_BYTES));
    assert_false(IS_VALID(FILE_BYTES + 1, 0));
    assert_false(IS_VALID(0, 0));
    assert_false(IS_VALID(UINT64_MAX, 0));
}

static void test_blanks_are_in_order_and_within_what_is_kept(UNUSED void **state) {
    assert_true(IS_VALID(50, 2, 0, 10, 10, 50));
    assert_false(IS_VALID(50, 2, 0, 10, 9, 50));
    assert_false(IS_VALID(50, 2, 0, 10, 10, 51));
    assert_false(IS_VALID(50, 1, 10, 9));
    assert_false(IS_VALID(50, 2, 0, 10));
    assert_false(IS_VALID(50, 1ULL << 60));
}

static void test_mends_are_whole_and_within_what_is_kept(UNUSED void **state) {
    assert_true(IS_VALID(50, 0, 42, 8, 1));
    assert_false(IS_VALID(50, 0, 43, 8, 1));
    assert_false(IS_VALID(50, 0, UINT64_MAX, 8, 1));
    assert_false(IS_VALID(50, 0, 0, 9, 1));
    assert_false(IS_VALID(50, 0, 0, 7, 1));
}

static void test_mends_are_few(UNUSED void **state) {
    static uint64_t numbers[REDACTION_PATCHES_MAX_BYTES / REDACTION_NUMBER_BYTES + 4];
    numbers[0] = htobe64(FILE_BYTES);
    struct redaction redaction = {(uint8_t *)numbers, sizeof numbers};
    assert_false(redaction_is_valid(redaction, FILE_BYTES));
    redaction.size -= REDACTION_PAIR_BYTES;
    assert_true(redaction_is_valid(redaction, FILE_BYTES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_redaction_keeps_part_of_the_file),
        cmocka_unit_test(test_blanks_are_in_order_and_within_what_is_kept),
        cmocka_unit_test(test_mends_are_whole_and_within_what_is_kept),
        cmocka_unit_test(test_mends_are_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
