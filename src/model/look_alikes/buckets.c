#include "model/look_alikes/buckets.h"

#include <stdlib.h>

#include "model/look_alikes/cells.h"

enum { BITS = 32, FOLDED_SIDE = 8, FOLDED_CELLS = FOLDED_SIDE * FOLDED_SIDE };
enum { HALF = LIKENESS_SIDE / 2, CELLS_PER_FOLDED = HALF / FOLDED_SIDE };

/* Adds up the four quarters of the picture, each turned onto the first. */
static void fold(const struct likeness *likeness, int folded[FOLDED_CELLS]) {
    for (int y = 0; y < HALF; y++) {
        for (int x = 0; x < HALF; x++) {
            int at = y / CELLS_PER_FOLDED * FOLDED_SIDE + x / CELLS_PER_FOLDED;
            for (int turns = 0; turns < 4; turns++)
                folded[at] += likeness->brightness[turned_cell(x, y, LIKENESS_SIDE, turns)];
        }
    }
}

/* Very many pictures share their broad shading, and would crowd into a few buckets by that alone. A
 * smooth picture has little else that survives compression. So both shading and detail count. */
static void sharpen(const int folded[FOLDED_CELLS], int sharpened[FOLDED_CELLS]) {
    int sum = 0;
    for (int at = 0; at < FOLDED_CELLS; at++) sum += folded[at];
    for (int at = 0; at < FOLDED_CELLS; at++)
        sharpened[at] = folded[at] - sum / FOLDED_CELLS + cell_excess(folded, FOLDED_SIDE, at) / 2;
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
    int folded[FOLDED_CELLS] = {0};
    int sharpened[FOLDED_CELLS];
    struct margin margins[BITS];
    fold(likeness, folded);
    sharpen(folded, sharpened);

    buckets[0] = 0;
    for (int bit = 0; bit < BITS; bit++) {
        uint64_t signs = signs_of_plane(bit);
        int64_t side = 0;
        for (int at = 0; at < FOLDED_CELLS; at++)
            side += signs >> at & 1 ? sharpened[at] : -sharpened[at];
        if (side > 0) buckets[0] |= 1U << bit;
        margins[bit] = (struct margin){llabs(side), bit};
    }

    qsort(margins, BITS, sizeof *margins, nearest_first);
    for (int unsure = 0, count = 1; unsure < BUCKET_UNSURE_BITS; unsure++, count *= 2) {
        for (int i = 0; i < count; i++) buckets[count + i] = buckets[i] ^ 1U << margins[unsure].bit;
    }
}
