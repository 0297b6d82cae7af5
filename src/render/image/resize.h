/* Resizes one plane of 8-bit samples with a three-lobed Lanczos filter. Rows go in one at a time,
 * and only as many are kept as the filter spans. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* `count` samples in a line, of which the picture covers `length`, beginning at `start`. These are
 * fractions where samples are coarser than pixels: 2.5 chroma samples cover 5 pixels. */
struct axis {
    uint32_t count;
    double start;
    double length;
};

struct grid {
    struct axis x;
    struct axis y;
};

struct plane {
    struct grid grid;
    uint8_t *samples; /* row after row, with no padding */
};

struct resizer;

/* `to` must outlive the resizer, and is complete after the last row. NULL without memory. */
struct resizer *resizer_open(struct grid from, struct plane *to);
void resizer_add_row(struct resizer *r, const uint8_t *samples);
void resizer_close(struct resizer *r);

uint64_t resizer_memory_bytes(struct grid from, struct grid to); /* What resizer_open allocates. */
