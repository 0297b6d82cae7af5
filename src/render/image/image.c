#include "render/image/image.h"

#include <stdlib.h>

/* The last chroma sample of an odd side hangs over the edge. If that side is going to be mirrored,
 * it must hang over the other edge until then. */
static struct axis plan_axis(uint32_t pixels, uint32_t pixels_per_sample, bool mirrored) {
    struct axis axis = {.count = (pixels + pixels_per_sample - 1) / pixels_per_sample,
                        .length = (double)pixels / pixels_per_sample};
    if (mirrored) axis.start = axis.count - axis.length;
    return axis;
}

struct image image_plan(enum channels channels, struct dimensions size,
                        struct orientation pending) {
    bool has_fourth = channels == CHANNELS_RGBA || channels == CHANNELS_CMYK;
    struct image image = {.channels = channels, .size = size, .plane_count = has_fourth ? 4 : 3};
    for (size_t i = 0; i < image.plane_count; i++) {
        uint32_t pixels_per_sample = channels == CHANNELS_YUV && i > 0 ? 2 : 1;
        image.planes[i].grid.x = plan_axis(size.width, pixels_per_sample, pending.mirror_x);
        image.planes[i].grid.y = plan_axis(size.height, pixels_per_sample, pending.mirror_y);
    }
    return image;
}

size_t plane_bytes(const struct plane *plane) {
    return (size_t)plane->grid.x.count * plane->grid.y.count;
}

static bool pixels_match(const struct image *image, size_t a, size_t b) {
    for (const struct plane *p = image->planes; p < image->planes + image->plane_count; p++) {
        if (p->samples[a] != p->samples[b]) return false;
    }
    return true;
}

/* A pixel is flat if it equals those to its left and above. In a photograph, noise makes that
 * rare. */
bool image_is_flat(const struct image *image) {
    if (image->channels == CHANNELS_YUV) return false;
    size_t width = image->size.width;
    size_t count = plane_bytes(&image->planes[0]);
    size_t flat = 0;
    for (size_t at = width; at < count; at++) {
        flat += pixels_match(image, at, at - 1) && pixels_match(image, at, at - width);
    }
    return 2 * flat > count;
}

bool image_allocate(struct image *image) {
    for (size_t i = 0; i < image->plane_count; i++) {
        image->planes[i].samples = calloc(plane_bytes(&image->planes[i]), 1);
        if (!image->planes[i].samples) return false;
    }
    return true;
}

void image_release(struct image *image) {
    for (size_t i = 0; i < image->plane_count; i++) free(image->planes[i].samples);
    *image = (struct image){0};
}

static void orient_plane(struct plane *to, const struct plane *from, struct orientation o) {
    ptrdiff_t width = from->grid.x.count;
    ptrdiff_t height = from->grid.y.count;
    ptrdiff_t corner = (o.mirror_x ? width - 1 : 0) + (o.mirror_y ? height - 1 : 0) * width;
    ptrdiff_t along_x = o.mirror_x ? -1 : 1;
    ptrdiff_t along_y = o.mirror_y ? -width : width;
    ptrdiff_t right = o.transpose ? along_y : along_x;
    ptrdiff_t down = o.transpose ? along_x : along_y;

    struct grid grid = to->grid;
    uint8_t *next = to->samples;
    for (ptrdiff_t y = 0; y < grid.y.count; y++) {
        const uint8_t *line = from->samples + corner + y * down;
        for (ptrdiff_t x = 0; x < grid.x.count; x++) *next++ = line[x * right];
    }
}

bool image_orient(struct image *image, struct orientation orientation) {
    if (!orientation.mirror_x && !orientation.mirror_y && !orientation.transpose) return true;

    struct image old = *image;
    *image = image_plan(old.channels, orientation_apply(orientation, old.size), UPRIGHT);
    bool ok = image_allocate(image);
    for (size_t i = 0; ok && i < image->plane_count; i++) {
        orient_plane(&image->planes[i], &old.planes[i], orientation);
    }
    image_release(&old);
    return ok;
}

static bool resize_plane(struct plane *to, const struct plane *from) {
    struct resizer *resizer = resizer_open(from->grid, to);
    if (!resizer) return false;
    for (size_t y = 0; y < from->grid.y.count; y++) {
        resizer_add_row(resizer, from->samples + y * from->grid.x.count);
    }
    resizer_close(resizer);
    return true;
}

bool image_resize(const struct image *from, struct dimensions size, struct image *to) {
    *to = image_plan(from->channels, size, UPRIGHT);
    bool ok = image_allocate(to);
    for (size_t i = 0; ok && i < to->plane_count; i++) {
        ok = resize_plane(&to->planes[i], &from->planes[i]);
    }
    return ok;
}
