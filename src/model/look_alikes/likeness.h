/* A likeness is a picture's perceptual hash: the picture squeezed into a small square of cells.
 * Resizing and recompressing a picture hardly change it. */
#pragma once

#include <stdint.h>

enum {
    LIKENESS_SIDE = 32,
    LIKENESS_CELLS = LIKENESS_SIDE * LIKENESS_SIDE,
    LIKENESS_COLOUR_SIDE = 8,
    LIKENESS_COLOUR_CELLS = LIKENESS_COLOUR_SIDE * LIKENESS_COLOUR_SIDE,
};

/* The cells are in JPEG's YCbCr, row after row. Any bytes are a valid likeness, so one from the
 * sandbox needs no check. A picture that is too small to compare has all zeros. */
struct likeness {
    uint8_t brightness[LIKENESS_CELLS];
    uint8_t blue[LIKENESS_COLOUR_CELLS];
    uint8_t red[LIKENESS_COLOUR_CELLS];
};

/* The position of a cell in a square of that side, after so many quarter turns. */
static inline int turned_cell(int x, int y, int side, int turns) {
    int last = side - 1;
    if (turns == 0) return y * side + x;
    if (turns == 1) return x * side + last - y;
    if (turns == 2) return (last - y) * side + last - x;
    return (last - x) * side + y;
}
