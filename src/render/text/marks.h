/* Finds the marks in a picture: connected areas that are clearly darker or lighter than their
 * surroundings, and of about the size of a letter or a short word. */
#pragma once

#include <math.h>

#include "render/text/grey.h"

enum { MARKS_MAX = 16384 };

struct mark {
    struct point centre;
    float xx, xy, yy; /* the variances of its pixels' positions */
    int area;
    bool is_light;
    uint8_t threshold; /* the brightness at its edge */
};

/* Fills `marks`, from the top of the picture, and returns their number; -1 without memory. It
 * allocates one byte a pixel, and a little more. */
int marks_find(const struct grey *grey, struct mark marks[MARKS_MAX]);

/* Its size in a direction: that of the solid bar which has the same variance. */
static inline float mark_extent(const struct mark *mark, struct point d) {
    return sqrtf(12 * (mark->xx * d.x * d.x + 2 * mark->xy * d.x * d.y + mark->yy * d.y * d.y));
}

/* Whether it is made of strokes, as most letters are, and not a solid spot or bar. */
bool mark_has_strokes(const struct mark *mark);
