/* The table `photos`. A photo is always read together with its current version. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Another account's photo fails in the same way as a missing one. owner_key may be ANY_OWNER. */
MUST_USE bool photos_find(struct db *db, const char *id, int64_t owner_key, struct photo_view *view,
                          struct err *e);
MUST_USE bool photos_find_key(struct db *db, int64_t key, struct photo_view *view, struct err *e);
bool photos_fail_missing(struct err *e); /* Sets the same error as they do, and returns false. */

/* Reads only what is needed to serve a thumbnail of any account's photo, in one query. */
MUST_USE bool photos_find_thumbnail(struct db *db, const char *id, enum variant variant,
                                    struct stored_thumbnail *thumbnail, struct err *e);

/* Saves the EDIT_COLUMNS of version_row.h, and the sort time. `v` is the current version. */
MUST_USE bool photos_save_edits(struct db *db, struct version *v, struct err *e);

/* Stacks the photo under a parent, together with any photos that were stacked under it. With a
 * parent_key of 0, it unstacks the photo. */
MUST_USE bool photos_stack(struct db *db, struct photo *photo, int64_t parent_key,
                           enum photo_role role, struct err *e);

MUST_USE bool photos_set_pairing(struct db *db, struct photo *photo, enum pairing pairing,
                                 struct err *e);

/* Finds the next photo stacked under that parent, in order of keys; *key is 0 after the last. */
MUST_USE bool photos_next_stacked(struct db *db, int64_t parent_key, int64_t after_key,
                                  int64_t *key, struct err *e);

/* These two include the photos that are stacked under the photo. */
MUST_USE bool photos_set_in_trash(struct db *db, struct photo *photo, bool in_trash, struct err *e);
MUST_USE bool photos_is_held(struct db *db, const struct photo *photo, bool *is_held,
                             struct err *e);

/* Restarts the retention time of every photo in the owner's trash. owner_key may be ANY_OWNER. */
MUST_USE bool photos_restart_trash(struct db *db, int64_t owner_key, struct err *e);

MUST_USE bool photos_count_held(struct db *db, int64_t owner_key, int64_t *count, struct err *e);

/* These two find a photo in the trash that is not under a legal hold, or set *key to 0. The photos
 * of a disabled account are never overdue, because their owner cannot look into the trash. */
MUST_USE bool photos_next_overdue(struct db *db, int64_t age_ms, int64_t *key, struct err *e);
MUST_USE bool photos_next_in_trash(struct db *db, int64_t owner_key, int64_t *key, struct err *e);
MUST_USE bool photos_count_trash(struct db *db, int64_t owner_key, int64_t *purgeable,
                                 int64_t *held, struct err *e);

/* Deletes the photo with its versions, their jobs and their history, and remembers their hashes for
 * photos_was_purged. Files that nothing else refers to are unlinked after the commit. */
MUST_USE bool photos_delete(struct db *db, const struct photo *photo, struct err *e);

MUST_USE bool photos_was_purged(struct db *db, int64_t owner_key, const char *sha256,
                                bool *was_purged, struct err *e);

/* Whether any version of a photo that is purged or in the trash had these bytes. */
MUST_USE bool photos_was_deleted(struct db *db, int64_t owner_key, const char *sha256,
                                 bool *was_deleted, struct err *e);
