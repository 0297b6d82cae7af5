/* A Live Photo's video, a RAW or a sidecar that shares a picture's folder and stem is tucked under
 * that picture. It is a photo like any other, scanned and kept, but has no tile of its own. */
#pragma once

#include "model/path.h"
#include "model/version.h"
#include "store/db.h"

/* Brings together the family of a file that has just come to that path. */
MUST_USE bool companions_gather(struct db *db, const struct path *path, struct err *e);

/* For a file that has had its first render. A video that is too long for a Live Photo gets its own
 * tile, and leaves the trash if it followed a picture there. */
MUST_USE bool companions_part_film(struct db *db, const struct version *v, struct err *e);

/* Whether a picture that is not deleted shares that path's folder and stem. */
MUST_USE bool companions_has_picture(struct db *db, const struct path *path, bool *has,
                                     struct err *e);

/* How much it matters that a file has no thumbnails. */
enum lack {
    LACK_MATTERS,
    LACK_IS_EXPECTED, /* a RAW or a sidecar whose picture may yet come: only its owner is told */
    LACK_IS_NOTHING,  /* a companion */
};
enum lack companions_weigh(struct arena *a, const struct version *v, enum reason reason);
