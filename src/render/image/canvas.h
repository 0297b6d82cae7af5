/* A canvas receives a decoder's rows, in the order in which they are stored, and shrinks them as
 * they arrive. So it never holds more than the largest thumbnail. */
#pragma once

#include "render/image/image.h"

enum layout {
    LAYOUT_GREY,  /* one plane */
    LAYOUT_YCBCR, /* three planes, each on its own grid; BT.601 in full range, as in JPEG */
    LAYOUT_RGB,   /* packed, a byte a channel; or three planes */
    LAYOUT_RGBA,  /* packed */
    LAYOUT_CMYK,  /* packed; 0 is no ink */
};

/* The rows that a decoder will deliver. They may be fewer and shorter than the picture's own. */
struct raster {
    enum layout layout;
    struct grid grids[3];  /* only LAYOUT_YCBCR has more than the first */
    bool is_premultiplied; /* only LAYOUT_RGBA may be */
};

/* A raster with one sample for each pixel, in every channel. */
struct raster raster_of(enum layout layout, struct dimensions size);

size_t raster_channels(const struct raster *raster);

struct canvas;

/* `size` is the wanted size before `orientation` is applied. NULL without memory. */
struct canvas *canvas_open(const struct raster *raster, struct dimensions size,
                           struct orientation orientation);
void canvas_add_pixels(struct canvas *c, const uint8_t *row);                /* packed layouts */
void canvas_add_samples(struct canvas *c, size_t plane, const uint8_t *row); /* planar layouts */

/* Call it after the last row. It hands over the upright image, which the caller releases even on
 * failure. */
MUST_USE bool canvas_finish(struct canvas *c, struct image *image);
void canvas_close(struct canvas *c);

/* All that a canvas allocates, the image included. */
uint64_t canvas_memory_bytes(const struct raster *raster, struct dimensions size);
