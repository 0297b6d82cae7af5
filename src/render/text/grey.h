/* A picture's brightness, at full size and halved again and again. Text of any size can then be
 * looked for at the level on which its letters are a few dozen pixels high. */
#pragma once

#include "render/image/image.h"

struct grey {
    int width;
    int height;
    uint8_t *samples; /* row after row */
};

enum { GREY_LEVELS = 5 };

struct pyramid {
    struct grey levels[GREY_LEVELS]; /* each half as wide and high as the one before */
};

/* Returns false without memory. Release the pyramid in either case. */
MUST_USE bool pyramid_of(const struct image *image, struct pyramid *pyramid);
void pyramid_release(struct pyramid *pyramid);

/* In pixels of the full size, from the top left corner. It also serves as a vector. */
struct point {
    float x;
    float y;
};

static inline struct point point_move(struct point from, struct point direction, float distance) {
    return (struct point){from.x + direction.x * distance, from.y + direction.y * distance};
}

/* How far `to` lies from `from` in that direction, which has the length 1. */
static inline float point_offset(struct point from, struct point to, struct point direction) {
    return (to.x - from.x) * direction.x + (to.y - from.y) * direction.y;
}

/* The direction that is down for someone who reads along this one. */
static inline struct point direction_down(struct point along) {
    return (struct point){-along.y, along.x};
}

/* A turned and scaled rectangle of the picture. */
struct cut {
    struct point centre;
    struct point along; /* the direction of its rows */
    float step;         /* the picture's pixels for each of its own */
};

/* Fills `to`, whose size the caller has set. Beyond the picture's edges, those edges repeat. */
void pyramid_cut(const struct pyramid *pyramid, struct cut cut, struct grey *to);
