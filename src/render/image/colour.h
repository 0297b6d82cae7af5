/* Converting a shrunken picture to sRGB. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "render/image/image.h"

#define COLOUR_PROFILE_MAX_BYTES ((size_t)4 * MIB)

struct chromaticity {
    double x;
    double y;
};

struct gamut {
    struct chromaticity white, red, green, blue;
};

/* What the delivered samples mean. Zeroed, they are sRGB. A profile wins over code points. */
struct colour_space {
    uint8_t *profile; /* ICC */
    size_t profile_size;

    /* As in ITU-T H.273 (nclx, cICP), of samples that are RGB already; 0 where not given. */
    uint8_t primaries;
    uint8_t transfer;

    /* Spelled out, in place of code points, if `gamma` is not 0. Light is sample ^ gamma. */
    struct gamut gamut;
    double gamma;
};

extern const struct colour_space colour_adobe_rgb;

bool gamut_is_srgb(const struct gamut *gamut);

/* In place; CMYK becomes RGB. A profile that is broken, or is for other channels, is ignored.
 * False without memory. */
MUST_USE bool colour_convert(const struct colour_space *space, struct image *image);

/* The profile, and what colour_convert allocates. */
uint64_t colour_memory_bytes(const struct colour_space *space);
