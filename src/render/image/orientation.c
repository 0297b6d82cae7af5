#include "render/image/orientation.h"

#include "base/macros.h"

struct orientation orientation_from_exif(unsigned value) {
    static const struct orientation orientations[] = {
        [2] = {.mirror_x = true},
        [3] = {.mirror_x = true, .mirror_y = true},
        [4] = {.mirror_y = true},
        [5] = {.transpose = true},
        [6] = {.transpose = true, .mirror_y = true},
        [7] = {.transpose = true, .mirror_x = true, .mirror_y = true},
        [8] = {.transpose = true, .mirror_x = true},
    };
    return value < COUNT(orientations) ? orientations[value] : UPRIGHT;
}

unsigned orientation_to_exif(struct orientation orientation) {
    static const unsigned values[2][2][2] = {{{1, 4}, {2, 3}}, {{5, 6}, {8, 7}}};
    return values[orientation.transpose][orientation.mirror_x][orientation.mirror_y];
}

struct orientation orientation_then(struct orientation first, struct orientation second) {
    return (struct orientation){
        .mirror_x = first.mirror_x != (first.transpose ? second.mirror_y : second.mirror_x),
        .mirror_y = first.mirror_y != (first.transpose ? second.mirror_x : second.mirror_y),
        .transpose = first.transpose != second.transpose,
    };
}

struct dimensions orientation_apply(struct orientation orientation, struct dimensions stored) {
    return orientation.transpose ? (struct dimensions){stored.height, stored.width} : stored;
}
