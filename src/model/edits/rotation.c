#include "model/edits/rotation.h"

#define QUARTER 90

/* The parts of a ThumbHash's header that a turn depends on. render/image/thumbhash.c writes it. */
enum {
    ALPHA_BYTE = 2,
    SHORT_SIDE_BYTE = 3,
    LANDSCAPE_BYTE = 4,
    FLAG_BIT = 0x80,
    SHORT_SIDE_MASK = 7
};
enum { HEADER_NIBBLES = 10, ALPHA_HEADER_NIBBLES = 2, FREQUENCIES_MAX = 7, TERM_MAX = 15 };

struct dimensions rotation_of_dimensions(int rotation, struct dimensions upright) {
    return rotation % (2 * QUARTER) ? (struct dimensions){upright.height, upright.width} : upright;
}

int rotation_of_orientation(int rotation, int orientation) {
    static const int after_quarter[] = {
        [1] = 6, [6] = 3, [3] = 8, [8] = 1, [2] = 7, [7] = 4, [4] = 5, [5] = 2};
    for (; rotation > 0; rotation -= QUARTER) orientation = after_quarter[orientation];
    return orientation;
}

static unsigned nibble_at(const struct thumb_hash *hash, size_t position) {
    return hash->bytes[position / 2] >> position % 2 * 4 & 0xf;
}

static void set_nibble(struct thumb_hash *hash, size_t position, unsigned value) {
    unsigned shift = position % 2 * 4;
    uint8_t *byte = &hash->bytes[position / 2];
    *byte = (uint8_t)((*byte & ~(0xfU << shift)) | value << shift);
}

/* Turns one channel's triangle of cosine terms, which starts at that nibble, and returns its end.
 * A quarter turn swaps the axes and then mirrors the new horizontal one, which negates its odd
 * frequencies. The hash comes from the sandbox, so its header may promise more terms than fit. */
static size_t turn_terms(struct thumb_hash *hash, size_t start, unsigned columns, unsigned rows) {
    unsigned terms[FREQUENCIES_MAX][FREQUENCIES_MAX] = {0};
    size_t at = start;
    for (unsigned down = 0; down < rows; down++) {
        for (unsigned across = down == 0; across * rows < columns * (rows - down); across++) {
            if (at / 2 >= THUMB_HASH_MAX_BYTES) return at;
            terms[down][across] = nibble_at(hash, at++);
        }
    }
    at = start;
    for (unsigned down = 0; down < columns; down++) {
        for (unsigned across = down == 0; across * columns < rows * (columns - down); across++) {
            unsigned term = terms[across][down];
            set_nibble(hash, at++, across % 2 ? TERM_MAX - term : term);
        }
    }
    return at;
}

static void turn_by_quarter(struct thumb_hash *hash) {
    bool has_alpha = hash->bytes[ALPHA_BYTE] & FLAG_BIT;
    bool is_landscape = hash->bytes[LANDSCAPE_BYTE] & FLAG_BIT;
    unsigned longer = has_alpha ? 5 : FREQUENCIES_MAX;
    unsigned shorter = LARGER(hash->bytes[SHORT_SIDE_BYTE] & SHORT_SIDE_MASK, 3);
    size_t at = HEADER_NIBBLES + (has_alpha ? ALPHA_HEADER_NIBBLES : 0);
    at = turn_terms(hash, at, is_landscape ? longer : shorter, is_landscape ? shorter : longer);
    at = turn_terms(hash, at, 3, 3);
    at = turn_terms(hash, at, 3, 3);
    if (has_alpha) turn_terms(hash, at, 5, 5);
    hash->bytes[LANDSCAPE_BYTE] ^= FLAG_BIT;
}

struct thumb_hash rotation_of_thumb_hash(int rotation, struct thumb_hash hash) {
    for (; rotation > 0 && hash.size > 0; rotation -= QUARTER) turn_by_quarter(&hash);
    return hash;
}
