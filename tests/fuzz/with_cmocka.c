/* Runs a target on its seeds, on every beginning of them, and on blind mutations of them. The run
 * is the same each time, unless SEED names another. */
#include <inttypes.h>
#include <stdio.h>

#include "../unit/testing.h"
#include "fuzz.h"

struct input {
    size_t size;
    uint8_t bytes[INPUT_MAX_BYTES];
};

static struct input seeds[64];
static size_t seed_count;
static uint64_t chance = 1;

#ifdef WITH_SANITIZERS
#include <sanitizer/asan_interface.h>

/* This is more than any one input frees, and spares the page faults of the default's 256 MB. */
const char *__asan_default_options(void) {
    return "quarantine_size_mb=8";
}
#endif

void seed_add(const void *bytes, size_t size) {
    REQUIRE(seed_count < COUNT(seeds) && size > 0 && size <= INPUT_MAX_BYTES);
    seeds[seed_count].size = size;
    memcpy(seeds[seed_count++].bytes, bytes, size);
}

static size_t below(size_t limit) {
    return random_below(&chance, limit);
}

static void insert_from_a_seed(struct input *input, size_t at) {
    const struct input *other = &seeds[below(seed_count)];
    size_t from = below(other->size);
    size_t size = 1 + below(SMALLER(other->size - from, 40));
    if (size > INPUT_MAX_BYTES - input->size) return;
    memmove(input->bytes + at + size, input->bytes + at, input->size - at);
    memcpy(input->bytes + at, other->bytes + from, size);
    input->size += size;
}

static void mutate(struct input *input) {
    static const uint8_t edges[] = {0, 1, 0x7f, 0x80, 0xff, '\r', '\n', ' ', '"', '-', '0', '9'};
    size_t at = below(input->size);
    size_t run = 1 + below(SMALLER(input->size - at, 8));
    switch (below(6)) {
    case 0:
        input->bytes[at] ^= (uint8_t)(1 << below(8));
        break;
    case 1:
        input->bytes[at] += (uint8_t)(below(17) - 8);
        break;
    case 2:
        input->bytes[at] = (uint8_t)below(256);
        break;
    case 3:
        memset(input->bytes + at, edges[below(COUNT(edges))], run);
        break;
    case 4:
        if (run == input->size) break;
        input->size -= run;
        memmove(input->bytes + at, input->bytes + at + run, input->size - at);
        break;
    default:
        insert_from_a_seed(input, at);
    }
}

static void check(const uint8_t *bytes, size_t size) {
    uint8_t *copy = exact_copy(bytes, size);
    target.check(copy, size);
    free(copy);
}

static void test_properties_hold_for_seeds_cut_anywhere(void **state UNUSED) {
    for (size_t i = 0; i < seed_count; i++)
        for (size_t size = 0; size <= seeds[i].size; size++) check(seeds[i].bytes, size);
}

static void test_properties_hold_for_mutated_seeds(void **state UNUSED) {
    for (int round = 0; round < target.rounds; round++) {
        struct input input = seeds[below(seed_count)];
        for (size_t left = 1 + below(4); left > 0; left--) mutate(&input);
        check(input.bytes, input.size);
    }
}

int main(void) {
    const char *chosen = getenv("SEED");
    if (chosen && *chosen) chance = strtoull(chosen, NULL, 10);
    fprintf(stderr, "# SEED=%" PRIu64 "\n", chance);
    target.add_seeds();

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_properties_hold_for_seeds_cut_anywhere),
        cmocka_unit_test(test_properties_hold_for_mutated_seeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
