/* The two inner loops of resizing, in fixed point. Every implementation gives the same bits. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    WEIGHT_BITS = 14,      /* the weights of one output sample add up to 1 << WEIGHT_BITS */
    FRACTION_BITS = 6,     /* the precision kept between the two passes */
    CONVOLVE_BLOCK = 32,   /* every `width` is a multiple of this */
    DOWN_TAP_BLOCK = 2,    /* `taps` is a multiple of this for `down` */
    ACROSS_TAP_BLOCK = 16, /* and of this for `across` */

    DOWN_SHIFT = WEIGHT_BITS - FRACTION_BITS,
    ACROSS_SHIFT = WEIGHT_BITS + FRACTION_BITS,
};

struct convolver {
    /* to[x] is the sum over t of rows[t][x] * weights[t]. */
    void (*down)(int16_t *to, size_t width, const uint8_t *const *rows, const int16_t *weights,
                 size_t taps);

    /* to[x] is the sum over t of row[firsts[x] + t] * weights[x * taps + t], clamped. */
    void (*across)(uint8_t *to, size_t width, const int16_t *row, const uint32_t *firsts,
                   const int16_t *weights, size_t taps);
};

extern const struct convolver convolver_portable;
const struct convolver *convolver_fastest(void); /* for this processor */
