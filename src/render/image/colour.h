/* Converts a picture to sRGB, once it has been shrunk. */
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

/* The colour space of a decoder's samples. A zeroed struct means sRGB. A profile wins over code
 * points. */
struct colour_space {
    uint8_t *profile; /* ICC */
    size_t profile_size;

    /* Code points of ITU-T H.273, as in nclx and cICP; 0 where not given. There is no matrix, since
     * the samples are RGB already. */
    uint8_t primaries;
    uint8_t transfer;

    /* If `gamma` is not 0, these replace the code points. Light is sample ^ gamma. */
    struct gamut gamut;
    double gamma;
};

extern const struct colour_space colour_adobe_rgb;

bool gamut_is_srgb(const struct gamut *gamut);

/* Converts in place; CMYK becomes RGB. A profile that is broken, or is for other channels, is
 * ignored. Fails only for lack of memory. */
MUST_USE bool colour_convert(const struct colour_space *space, struct image *image);

/* The memory for the profile, and for what colour_convert allocates. */
uint64_t colour_memory_bytes(const struct colour_space *space);
