/* A thumbnail-sized picture in memory, a plane for each channel. Functions that return false have
 * run out of memory; the image must still be released. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"
#include "model/picture.h"
#include "render/orientation.h"
#include "render/resize.h"

enum channels {
    CHANNELS_YUV, /* as WebP stores it: chroma halved both ways, in video range */
    CHANNELS_RGB,
    CHANNELS_RGBA, /* premultiplied, so that invisible colours don't bleed into visible ones */
};

enum { PLANES_MAX = 4 };

struct image {
    enum channels channels;
    struct dimensions size;
    size_t plane_count;
    struct plane planes[PLANES_MAX];
};

/* The shape of an image, without samples yet. image_orient(`pending`) will make it upright. */
struct image image_plan(enum channels channels, struct dimensions size, struct orientation pending);
MUST_USE bool image_allocate(struct image *image);
void image_release(struct image *image);

MUST_USE bool image_orient(struct image *image, struct orientation orientation);
MUST_USE bool image_resize(struct image *image, struct dimensions size);

size_t plane_bytes(const struct plane *plane);
