#include "render/text/grey.h"

#include <stdlib.h>
#include <string.h>

static bool allocate(struct grey *grey, int width, int height) {
    *grey = (struct grey){width, height, calloc((size_t)width, (size_t)height)};
    return grey->samples;
}

/* What is transparent counts as white. */
static void copy_brightness(const struct image *image, uint8_t *to) {
    const struct plane *planes = image->planes;
    size_t count = plane_bytes(&planes[0]);
    if (image->channels == CHANNELS_YUV) {
        memcpy(to, planes[0].samples, count);
        return;
    }
    const uint8_t *red = planes[0].samples, *green = planes[1].samples, *blue = planes[2].samples;
    for (size_t i = 0; i < count; i++) {
        int backdrop = image->channels == CHANNELS_RGBA ? 255 - planes[3].samples[i] : 0;
        int brightness = (77 * red[i] + 150 * green[i] + 29 * blue[i]) / 256 + backdrop;
        to[i] = (uint8_t)SMALLER(brightness, 255);
    }
}

static bool halve(const struct grey *from, struct grey *to) {
    if (!allocate(to, LARGER(from->width / 2, 1), LARGER(from->height / 2, 1))) return false;
    int right = from->width > 1;
    int below = from->height > 1 ? from->width : 0;
    uint8_t *next = to->samples;
    for (ptrdiff_t y = 0; y < to->height; y++) {
        const uint8_t *p = from->samples + 2 * y * from->width;
        for (int x = to->width; x > 0; x--, p += 2)
            *next++ = (uint8_t)((p[0] + p[right] + p[below] + p[below + right] + 2) / 4);
    }
    return true;
}

bool pyramid_of(const struct image *image, struct pyramid *pyramid) {
    *pyramid = (struct pyramid){0};
    struct grey *levels = pyramid->levels;
    if (!allocate(&levels[0], (int)image->size.width, (int)image->size.height)) return false;
    copy_brightness(image, levels[0].samples);
    for (int i = 1; i < GREY_LEVELS; i++) {
        if (!halve(&levels[i - 1], &levels[i])) return false;
    }
    return true;
}

void pyramid_release(struct pyramid *pyramid) {
    for (int i = 0; i < GREY_LEVELS; i++) free(pyramid->levels[i].samples);
    *pyramid = (struct pyramid){0};
}

/* Interpolates between the four nearest samples. */
static uint8_t sample_at(const struct grey *grey, struct point at) {
    float x = SMALLER(LARGER(at.x - 0.5F, 0), (float)grey->width - 1);
    float y = SMALLER(LARGER(at.y - 0.5F, 0), (float)grey->height - 1);
    int left = (int)x;
    int top = (int)y;
    int right = left + 1 < grey->width;
    int below = top + 1 < grey->height ? grey->width : 0;
    const uint8_t *p = grey->samples + (ptrdiff_t)top * grey->width + left;
    float upper = (float)p[0] + (x - (float)left) * (float)(p[right] - p[0]);
    float lower = (float)p[below] + (x - (float)left) * (float)(p[below + right] - p[below]);
    return (uint8_t)(upper + (y - (float)top) * (lower - upper) + 0.5F);
}

void pyramid_cut(const struct pyramid *pyramid, struct cut cut, struct grey *to) {
    const struct grey *level = pyramid->levels;
    for (; cut.step >= 2 && level < pyramid->levels + GREY_LEVELS - 1; level++) {
        cut.step /= 2;
        cut.centre = (struct point){cut.centre.x / 2, cut.centre.y / 2};
    }
    uint8_t *next = to->samples;
    for (int y = 0; y < to->height; y++) {
        struct point middle = point_move(cut.centre, direction_down(cut.along),
                                         cut.step * (float)(2 * y + 1 - to->height) / 2);
        for (int x = 0; x < to->width; x++) {
            float distance = cut.step * (float)(2 * x + 1 - to->width) / 2;
            *next++ = sample_at(level, point_move(middle, cut.along, distance));
        }
    }
}
