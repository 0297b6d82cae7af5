/* An arena's items, through random allocations and rewinds. The two builds lay them out
 * differently. */
/* Runs on: release, sanitizers. */
#include <stdalign.h>
#include <string.h>

#include "../testing.h"
#include "base/arena.h"

#define ITEMS_MAX 64

struct item {
    struct arena before;
    unsigned char *bytes;
    size_t size;
};

static bool is_filled(const struct item *item, size_t value) {
    for (size_t i = 0; i < item->size; i++) {
        if (item->bytes[i] != value) return false;
    }
    return true;
}

static void test_items_are_zeroed_aligned_counted_and_apart(UNUSED void **state) {
    uint64_t seed = 1;
    struct arena a = {0};
    struct item items[ITEMS_MAX];
    size_t count = 0;
    for (int step = 0; step < 5000; step++) {
        if (count == ITEMS_MAX || (count > 0 && random_below(&seed, 16) == 0)) {
            count = random_below(&seed, count);
            arena_rewind(&a, items[count].before);
        }
        struct item *item = &items[count++];
        item->before = a;
        item->size = random_below(&seed, random_below(&seed, 4) ? 100 : 1500);
        item->bytes = arena_new(&a, item->size);
        assert_true(is_filled(item, 0));
        assert_int_equal((uintptr_t)item->bytes % alignof(max_align_t), 0);
        assert_true(a.size_bytes >= item->before.size_bytes + item->size);

        memset(item->bytes, (int)count, item->size);
        for (size_t i = 0; i < count; i++) assert_true(is_filled(&items[i], i + 1));
    }
    arena_release(&a);
    assert_int_equal(a.size_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_items_are_zeroed_aligned_counted_and_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
