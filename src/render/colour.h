/* Converting a shrunken picture to sRGB. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COLOUR_PROFILE_MAX_BYTES (4 * 1024 * 1024)

/* What the delivered samples mean. Zeroed, they are sRGB. A profile wins over code points. */
struct colour_space {
    const uint8_t *profile; /* ICC; the decoder's, and alive until its `release` */
    size_t profile_size;

    /* As in ITU-T H.273 (nclx, cICP), of samples that are RGB already; 0 where not given. */
    uint8_t primaries;
    uint8_t transfer;
};
