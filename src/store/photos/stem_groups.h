/* A stem group is the files that arrived in one folder under names with the same stem,
 * such as IMG_1.jpg and IMG_1.mov. They are the candidates for pairing.
 *
 * A pair is made only once its files have been scanned and read. By then the sender may have
 * deleted or overwritten their paths, so a new file's path is also remembered, in the table
 * unpaired_paths, until every file of its group has been read. The path of an upload is in
 * upload_paths, for as long as its photo exists. */
#pragma once

#include "model/pairing.h"
#include "store/db/db.h"

#define STEM_GROUP_MAX 32 /* a group has up to this many present paths, and as many remembered */

struct stem_group {
    struct stem_file **files;
    size_t count;
};

/* The group to which a file at that path belongs. Each photo is in it once. Uploads are listed
 * newest first. */
MUST_USE bool stem_group_read(struct db *db, const struct path *path, struct stem_group *group,
                              struct err *e);

/* The owner's photos that have that content identifier, under any names. */
MUST_USE bool stem_group_read_identified(struct db *db, int64_t owner_key, const char *content_id,
                                         struct stem_group *group, struct err *e);

/* Lists the photo's present and remembered paths, except those that cannot be paired. */
MUST_USE bool stem_group_paths(struct db *db, int64_t photo_key, struct path paths[STEM_GROUP_MAX],
                               size_t *count, struct err *e);

/* Remembers the path for that photo, in place of any earlier one. */
MUST_USE bool stem_group_remember(struct db *db, const struct path *path, int64_t modified_ms,
                                  int64_t photo_key, struct err *e);
MUST_USE bool stem_group_forget(struct db *db, int64_t photo_key, struct err *e);

/* Saves the path under which the photo was uploaded, in place of any earlier one. */
MUST_USE bool stem_group_save_upload(struct db *db, const struct path *path, int64_t modified_ms,
                                     int64_t photo_key, struct err *e);

/* Works out the stems of the photo's paths again, after name_stem has changed. */
MUST_USE bool stem_group_renew_stems(struct db *db, int64_t photo_key, struct err *e);
