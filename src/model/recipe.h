/* How a derived file, such as a thumbnail, is made from a version's original. */
#pragma once

#include "model/picture.h"

struct recipe {
    const char *kind;      /* for a thumbnail, the name of its size */
    const char *extension; /* of the file, without the dot */
    int64_t revision;      /* of the stage that makes it */
    int rotation;          /* in degrees clockwise, on top of the file's own orientation */
};

/* The stored thumbnails are upright. app/photos/preview.h has those of a turned photo. */
static inline struct recipe thumbnail_recipe(enum variant variant, int64_t revision) {
    return (struct recipe){variant_names[variant], "webp", revision, 0};
}
