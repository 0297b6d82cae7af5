/* A thumbnail-sized picture in memory, a plane for each channel. Functions that return false have
 * run out of memory; the image must still be released. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"
#include "model/picture.h"
#include "render/image/orientation.h"
#include "render/image/resize.h"

enum channels {
    CHANNELS_YUV, /* as WebP stores it: chroma halved both ways, in video range */
    CHANNELS_RGB,
    CHANNELS_RGBA, /* premultiplied, so that invisible colours don't bleed into visible ones */
    CHANNELS_CMYK, /* only until colour_convert */
};

enum { PLANES_MAX = 4 };

struct image {
    enum channels channels;
    struct dimensions size;
    size_t plane_count;
    struct plane planes[PLANES_MAX];
};

/* Returns the layout of an image, without allocating its samples. `pending` is the orientation that
 * image_orient will later apply to it. */
struct image image_plan(enum channels channels, struct dimensions size, struct orientation pending);
MUST_USE bool image_allocate(struct image *image);
void image_release(struct image *image);

MUST_USE bool image_orient(struct image *image, struct orientation orientation);
MUST_USE bool image_resize(const struct image *from, struct dimensions size, struct image *to);

size_t plane_bytes(const struct plane *plane);

/* Whether it is mostly areas of one flat colour, as screenshots, charts and drawings are. */
bool image_is_flat(const struct image *image);

static inline uint8_t premultiply(unsigned colour, unsigned alpha) {
    return (uint8_t)((colour * alpha + 127) / 255);
}

/* The filter's ringing can leave a colour above its alpha. */
static inline uint8_t unpremultiply(unsigned colour, unsigned alpha) {
    if (alpha == 0 || alpha == 255) return (uint8_t)colour;
    return (uint8_t)SMALLER((colour * 255 + alpha / 2) / alpha, 255);
}
