/* What must be done to a stored picture to show it upright: mirror first, then swap the axes. */
#pragma once

#include <stdbool.h>

#include "model/picture.h"

struct orientation {
    bool mirror_x;
    bool mirror_y;
    bool transpose;
};

#define UPRIGHT ((struct orientation){0})

struct orientation orientation_from_exif(unsigned value); /* Upright unless it is 2 to 8. */
unsigned orientation_to_exif(struct orientation orientation);

/* The one orientation that has the effect of `first` followed by `second`. */
struct orientation orientation_then(struct orientation first, struct orientation second);
struct dimensions orientation_apply(struct orientation orientation, struct dimensions stored);
