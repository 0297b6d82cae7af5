#include "model/look_alikes/buckets.h"

#include <stdlib.h>

enum { BITS = 32, FOLDED_SIDE = 8, FOLDED_CELLS = FOLDED_SIDE * FOLDED_SIDE };
enum { HALF = LIKENESS_SIDE / 2, CELLS_PER_FOLDED = HALF / FOLDED_SIDE };

/* Adds up the four quarters of the picture, each turned onto the first, and takes away the mean. */
static void fold(const struct likeness *likeness, int64_t folded[FOLDED_CELLS]) {
    int64_t sum = 0;
    for (int y = 0; y < HALF; y++) {
        for (int x = 0; x < HALF; x++) {
            int at = y / CELLS_PER_FOLDED * FOLDED_SIDE + x / CELLS_PER_FOLDED;
            for (int turns = 0; turns < 4; turns++) {
                int64_t value = likeness->brightness[turned_cell(x, y, LIKENESS_SIDE, turns)];
                folded[at] += value * FOLDED_CELLS;
                sum += value;
            }
        }
    }
    for (int at = 0; at < FOLDED_CELLS; at++) folded[at] -= sum;
}

/* The plane of a bit has a sign for each folded cell. They come from the SplitMix64 generator. */
static uint64_t signs_of_plane(int bit) {
    uint64_t z = (uint64_t)(bit + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

struct margin {
    int64_t distance; /* from the bit's plane */
    int bit;
};

static int nearest_first(const void *one, const void *other) {
    const struct margin *a = one;
    const struct margin *b = other;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

void buckets_near(const struct likeness *likeness, uint32_t buckets[BUCKETS_NEARBY]) {
    int64_t folded[FOLDED_CELLS] = {0};
    struct margin margins[BITS];
    fold(likeness, folded);

    buckets[0] = 0;
    for (int bit = 0; bit < BITS; bit++) {
        uint64_t signs = signs_of_plane(bit);
        int64_t side = 0;
        for (int at = 0; at < FOLDED_CELLS; at++)
            side += signs >> at & 1 ? folded[at] : -folded[at];
        if (side > 0) buckets[0] |= 1U << bit;
        margins[bit] = (struct margin){llabs(side), bit};
    }

    qsort(margins, BITS, sizeof *margins, nearest_first);
    for (int unsure = 0, count = 1; unsure < BUCKET_UNSURE_BITS; unsure++, count *= 2) {
        for (int i = 0; i < count; i++) buckets[count + i] = buckets[i] ^ 1U << margins[unsure].bit;
    }
}
