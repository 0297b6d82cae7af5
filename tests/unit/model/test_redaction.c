/* A veil comes from a render's child, which a hostile file may have taken over. */
/* Runs on: sanitizers, disk. */
#include <endian.h>

#include "../testing.h"
#include "model/redaction.h"

#define FILE_BYTES 100

static bool is_sound(const uint64_t *numbers, size_t count) {
    uint64_t bytes[16];
    for (size_t i = 0; i < count; i++) bytes[i] = htobe64(numbers[i]);
    return veil_is_sound((struct veil){(uint8_t *)bytes, count * sizeof *bytes}, FILE_BYTES);
}
#define IS_SOUND(...) is_sound((uint64_t[]){__VA_ARGS__}, COUNT(((uint64_t[]){__VA_ARGS__})))

static void test_a_veil_keeps_part_of_the_file(UNUSED void **state) {
    assert_true(IS_SOUND(FILE_BYTES, 0));
    assert_false(IS_SOUND(FILE_BYTES));
    assert_false(IS_SOUND(FILE_BYTES + 1, 0));
    assert_false(IS_SOUND(0, 0));
    assert_false(IS_SOUND(UINT64_MAX, 0));
}

static void test_blanks_are_in_order_and_within_what_is_kept(UNUSED void **state) {
    assert_true(IS_SOUND(50, 2, 0, 10, 10, 50));
    assert_false(IS_SOUND(50, 2, 0, 10, 9, 50));
    assert_false(IS_SOUND(50, 2, 0, 10, 10, 51));
    assert_false(IS_SOUND(50, 1, 10, 9));
    assert_false(IS_SOUND(50, 2, 0, 10));
    assert_false(IS_SOUND(50, 1ULL << 60));
}

static void test_mends_are_whole_and_within_what_is_kept(UNUSED void **state) {
    assert_true(IS_SOUND(50, 0, 42, 8, 1));
    assert_false(IS_SOUND(50, 0, 43, 8, 1));
    assert_false(IS_SOUND(50, 0, UINT64_MAX, 8, 1));
    assert_false(IS_SOUND(50, 0, 0, 9, 1));
    assert_false(IS_SOUND(50, 0, 0, 7, 1));
}

static void test_mends_are_few(UNUSED void **state) {
    static uint64_t numbers[VEIL_MENDS_MAX_BYTES / VEIL_NUMBER_BYTES + 4];
    numbers[0] = htobe64(FILE_BYTES);
    struct veil veil = {(uint8_t *)numbers, sizeof numbers};
    assert_false(veil_is_sound(veil, FILE_BYTES));
    veil.size -= VEIL_PAIR_BYTES;
    assert_true(veil_is_sound(veil, FILE_BYTES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_veil_keeps_part_of_the_file),
        cmocka_unit_test(test_blanks_are_in_order_and_within_what_is_kept),
        cmocka_unit_test(test_mends_are_whole_and_within_what_is_kept),
        cmocka_unit_test(test_mends_are_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
