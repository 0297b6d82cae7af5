/* Seeded properties of the scanner's windows, and of its search for archives in them. */
/* Runs on: release, sanitizers, disk. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rig.h"
#include "scan/archive_search.h"
#include "scan/view.h"

static uint64_t seed = 21;

/* Each four bytes of the file hold their own index, so a window shows where its parts came from. */
static void test_windows_cover_the_file_with_overlap_and_hold_both_its_ends(void **state) {
    (void)state;
    for (int round = 0; round < 20; round++) {
        size_t max_bytes = MIB + random_below(&seed, MIB);
        size_t words =
            max_bytes / 4 + 1 + (round % 2 ? random_below(&seed, MIB) : random_below(&seed, 2000));
        uint32_t *file = calloc(words, 4);
        assert_non_null(file);
        for (uint32_t i = 0; i < words; i++) file[i] = i;
        int fd = open(rig_path(rig_write("file", file, 4 * words)), O_RDONLY | O_CLOEXEC);
        free(file);

        /* Every run of this length must lie unbroken in a window; `next` is the first not seen. */
        size_t run_words = max_bytes / 16 / 4;
        size_t next = 0;
        for (int64_t offset = 0; offset < 4 * (int64_t)words;) {
            struct view view;
            assert_true(
                view_open_window(&view, fd, 4 * (int64_t)words, offset, (int64_t)max_bytes));
            const uint32_t *seen = (const uint32_t *)view.bytes;
            size_t count = view.size / 4;
            assert_true(view.size <= max_bytes && view.next_offset > offset);
            assert_int_equal(seen[0], 0);
            assert_int_equal(seen[count - 1], words - 1);
            for (size_t i = 0; i + run_words <= count; i++) {
                if (seen[i] == next && seen[i + run_words - 1] == next + run_words - 1) next++;
            }
            offset = view.next_offset;
            view_close(&view);
        }
        assert_int_equal(next, words - run_words + 1);
        close(fd);
    }
}

/* On the heap and of the exact size, so that the sanitizers see any read past the end. */
static uint8_t *noise(size_t size) {
    uint8_t *bytes = malloc(size);
    assert_non_null(bytes);
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)random_below(&seed, 256);
    return bytes;
}

static void test_a_mark_in_noise_is_no_archive_wherever_the_bytes_end(void **state) {
    (void)state;
    for (int round = 0; round < 3000; round++) {
        size_t size = 11 + random_below(&seed, round % 3 ? 100 : 4000);
        uint8_t *bytes = noise(size);
        uint8_t *mark = bytes + random_below(&seed, size - 10);
        if (round % 2) {
            mark[0] = 'P', mark[1] = 'K', mark[2] = 5, mark[3] = 6;
        } else {
            mark[0] = 0x60, mark[1] = 0xea, mark[3] &= 1, mark[10] = 2;
        }
        bool is_archive = bytes_hold_archive(bytes, size);
        free(bytes);
        assert_false(is_archive);
    }
}

static void test_a_real_archive_is_found_at_any_offset(void **state) {
    (void)state;
    const char *endings[] = {"zip", "arj", "7z", "cab"};
    for (size_t round = 0; round < 200; round++) {
        const char *ending = endings[round % COUNT(endings)];
        int fd = open(arena_printf(&rig.arena, "/usr/share/clamav-testfiles/clam.%s", ending),
                      O_RDONLY | O_CLOEXEC);
        assert_true(fd >= 0);
        size_t length = (size_t)lseek(fd, 0, SEEK_END);
        size_t before = random_below(&seed, 3) * random_below(&seed, 500);
        size_t size = before + length + random_below(&seed, 3) * random_below(&seed, 500);
        uint8_t *bytes = noise(size);
        assert_int_equal(pread(fd, bytes + before, length, 0), length);
        close(fd);
        bool is_archive = bytes_hold_archive(bytes, size);
        bool is_zip = bytes_hold_zip(bytes, size);
        free(bytes);
        assert_true(is_archive);
        assert_int_equal(is_zip, round % COUNT(endings) == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_windows_cover_the_file_with_overlap_and_hold_both_its_ends),
        RIG_TEST(test_a_mark_in_noise_is_no_archive_wherever_the_bytes_end),
        RIG_TEST(test_a_real_archive_is_found_at_any_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
