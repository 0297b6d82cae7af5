#include "render/image/canvas.h"

#include <stdlib.h>
#include <string.h>

struct canvas {
    struct raster raster;
    struct orientation orientation;
    struct image image;
    struct resizer *resizers[PLANES_MAX];
    uint8_t channel[]; /* one channel of one packed row */
};

static const struct {
    enum channels channels;
    size_t planes_delivered;
} layouts[] = {
    [LAYOUT_GREY] = {CHANNELS_YUV, 1},  [LAYOUT_YCBCR] = {CHANNELS_YUV, 3},
    [LAYOUT_RGB] = {CHANNELS_RGB, 3},   [LAYOUT_RGBA] = {CHANNELS_RGBA, 4},
    [LAYOUT_CMYK] = {CHANNELS_CMYK, 4},
};

struct raster raster_of(enum layout layout, struct dimensions size) {
    struct grid grid = {{size.width, 0, size.width}, {size.height, 0, size.height}};
    return (struct raster){.layout = layout, .grids = {grid, grid, grid}};
}

size_t raster_channels(const struct raster *raster) {
    return layouts[raster->layout].planes_delivered;
}

static struct grid grid_of(const struct raster *raster, size_t plane) {
    return raster->grids[raster->layout == LAYOUT_YCBCR ? plane : 0];
}

uint64_t canvas_memory_bytes(const struct raster *raster, struct dimensions size) {
    struct image plan = image_plan(layouts[raster->layout].channels, size, UPRIGHT);
    uint64_t bytes = sizeof(struct canvas) + raster->grids[0].x.count;
    for (size_t i = 0; i < plan.plane_count; i++) {
        bytes += 2 * plane_bytes(&plan.planes[i]); /* as stored, and upright */
    }
    for (size_t i = 0; i < raster_channels(raster); i++) {
        bytes += resizer_memory_bytes(grid_of(raster, i), plan.planes[i].grid);
    }
    return bytes;
}

struct canvas *canvas_open(const struct raster *raster, struct dimensions size,
                           struct orientation orientation) {
    struct canvas *c = calloc(1, sizeof *c + raster->grids[0].x.count);
    if (!c) return NULL;
    c->raster = *raster;
    c->orientation = orientation;
    c->image = image_plan(layouts[raster->layout].channels, size, orientation);

    bool ok = image_allocate(&c->image);
    for (size_t i = 0; ok && i < raster_channels(raster); i++) {
        c->resizers[i] = resizer_open(grid_of(raster, i), &c->image.planes[i]);
        ok = c->resizers[i] != NULL;
    }
    if (ok) return c;
    canvas_close(c);
    return NULL;
}

void canvas_add_samples(struct canvas *c, size_t plane, const uint8_t *row) {
    resizer_add_row(c->resizers[plane], row);
}

static void pick_channel(uint8_t *to, const uint8_t *from, size_t step, size_t width) {
    for (size_t x = 0; x < width; x++) to[x] = from[x * step];
}

static void premultiply_channel(uint8_t *to, const uint8_t *rgba, size_t channel, size_t width) {
    for (size_t x = 0; x < width; x++, rgba += 4) to[x] = premultiply(rgba[channel], rgba[3]);
}

/* Copies a premultiplied channel, and caps it at alpha. A higher value is not valid, and would
 * bleed into its neighbours when the picture is resized. */
static void cap_channel(uint8_t *to, const uint8_t *rgba, size_t channel, size_t width) {
    for (size_t x = 0; x < width; x++, rgba += 4) to[x] = SMALLER(rgba[channel], rgba[3]);
}

void canvas_add_pixels(struct canvas *c, const uint8_t *row) {
    size_t width = c->raster.grids[0].x.count;
    size_t channels = raster_channels(&c->raster);
    for (size_t i = 0; i < channels; i++) {
        if (c->raster.is_premultiplied) {
            cap_channel(c->channel, row, i, width);
        } else if (c->raster.layout == LAYOUT_RGBA && i < 3) {
            premultiply_channel(c->channel, row, i, width);
        } else {
            pick_channel(c->channel, row + i, channels, width);
        }
        canvas_add_samples(c, i, c->channel);
    }
}

/* Maps 0 to 255 onto `low` to `high`. */
static uint8_t narrow(uint8_t sample, uint8_t low, uint8_t high) {
    return (uint8_t)(low + (uint16_t)(sample * (high - low) + 127) / 255);
}

/* Converts a plane from full range to video range. It works in blocks of a constant length, which
 * compilers vectorise at -O2. */
static void narrow_range(struct plane *plane, uint8_t low, uint8_t high) {
    enum { BLOCK = 16 };
    uint8_t *at = plane->samples;
    size_t left = plane_bytes(plane);
    for (; left >= BLOCK; left -= BLOCK, at += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) at[i] = narrow(at[i], low, high);
    }
    for (size_t i = 0; i < left; i++) at[i] = narrow(at[i], low, high);
}

bool canvas_finish(struct canvas *c, struct image *image) {
    *image = c->image;
    c->image = (struct image){0};
    if (image->channels == CHANNELS_YUV) {
        narrow_range(&image->planes[0], 16, 235);
        for (struct plane *chroma = image->planes + 1; chroma < image->planes + 3; chroma++) {
            if (c->raster.layout == LAYOUT_GREY) memset(chroma->samples, 128, plane_bytes(chroma));
            narrow_range(chroma, 16, 240);
        }
    }
    return image_orient(image, c->orientation);
}

void canvas_close(struct canvas *c) {
    if (!c) return;
    for (size_t i = 0; i < PLANES_MAX; i++) resizer_close(c->resizers[i]);
    image_release(&c->image);
    free(c);
}
