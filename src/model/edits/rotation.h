/* A rotation is 0, 90, 180 or 270 degrees clockwise. The owner sets it, and it applies on top of
 * the file's own orientation. These functions give what follows from it without any pixels. */
#pragma once

#include "model/version.h"

/* A browser plays a video or an animation as its file says, so only a still picture can be turned.
 */
static inline bool kind_can_be_turned(enum kind kind) {
    return kind != KIND_VIDEO && kind != KIND_ANIMATION;
}

/* The rotation with which the version is shown. */
static inline int version_rotation(const struct version *v) {
    return kind_can_be_turned(v->picture.kind) ? v->photo.edited.rotation : 0;
}

/* The recipe of the thumbnail that is served, on which its URL depends. */
static inline struct recipe shown_thumbnail_recipe(const struct version *v, enum variant variant) {
    struct recipe recipe = thumbnail_recipe(variant, v->revision);
    recipe.rotation = version_rotation(v);
    return recipe;
}

struct dimensions rotation_of_dimensions(int rotation, struct dimensions upright);

/* The EXIF orientation, from 1 to 8, that has the effect of `orientation` and then the rotation. */
int rotation_of_orientation(int rotation, int orientation);

/* The placeholder of the turned picture. Nothing is lost, since turning only reorders the hash's
 * terms and changes some of their signs. */
struct thumb_hash rotation_of_thumb_hash(int rotation, struct thumb_hash hash);
