/* The files that have come under one folder and stem, which are the candidates for a pair.
 *
 * A pair is made only once its files have been scanned and read. By then a sender may have deleted
 * or overwritten their paths, so a new file's path is also remembered until it has had its chance.
 */
#pragma once

#include "model/pairing.h"
#include "store/db/db.h"

#define STEM_GROUP_MAX 32 /* of files under a path, and again of remembered ones */

struct stem_group {
    struct stem_file **files;
    size_t count;
};

/* The group to which a file at that path belongs. Each photo is in it once. */
MUST_USE bool stem_group_read(struct db *db, const struct path *path, struct stem_group *group,
                              struct err *e);

/* The paths of a photo that have a stem. */
MUST_USE bool stem_group_paths(struct db *db, int64_t photo_key, struct path paths[STEM_GROUP_MAX],
                               size_t *count, struct err *e);

/* Replaces what was remembered of that photo. */
MUST_USE bool stem_group_remember(struct db *db, const struct path *path, int64_t modified_ms,
                                  int64_t photo_key, struct err *e);
MUST_USE bool stem_group_forget(struct db *db, int64_t photo_key, struct err *e);
