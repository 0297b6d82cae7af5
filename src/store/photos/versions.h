/* The table `versions`, which has a row for each upload. A version's status is changed only
 * through app/pipeline/transition.c. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

#define NO_SUCH_UPLOAD "There is no upload with that id."

/* Sets v->key and v->number. If v->photo.key is 0, it also inserts a new photo for the version. */
MUST_USE bool versions_insert(struct db *db, struct version *v, struct err *e);

/* Saves the status and the STATE_COLUMNS of version_row.h, and updates the photo's row to match.
 * Fails with ERR_CONFLICT if the stored status is not `was`. */
MUST_USE bool versions_save(struct db *db, struct version *v, enum status was, struct err *e);

/* Copies `description` into the version, and saves the METADATA_COLUMNS of version_row.h. */
MUST_USE bool versions_save_metadata(struct db *db, struct version *v,
                                     const struct description *description, struct err *e);

MUST_USE bool versions_rename(struct db *db, struct version *v, const char *filename,
                              struct err *e);

MUST_USE bool versions_find(struct db *db, int64_t key, struct version *v, struct err *e);
MUST_USE bool versions_find_upload(struct db *db, const char *upload_id, int64_t owner_key,
                                   struct version *v, struct err *e);
MUST_USE bool versions_find_numbered(struct db *db, int64_t photo_key, int64_t number,
                                     struct version *v, struct err *e);

/* Lists all versions of the photo, oldest first. The other lists stop at list->most. */
MUST_USE bool versions_list_of_photo(struct db *db, int64_t photo_key, struct version_list *list,
                                     struct err *e);
MUST_USE bool versions_list_after(struct db *db, int64_t key, struct version_list *list,
                                  struct err *e);

/* Lists the unfinished uploads of that status that have received no bytes for `idle_ms`. */
MUST_USE bool versions_list_idle(struct db *db, enum status status, int64_t idle_ms,
                                 struct version_list *list, struct err *e);

/* Finds a current version of the same owner with the same hash, which was committed and not
 * rejected. If a guest sent `v`, it prefers one that the same guest sent. */
MUST_USE bool versions_find_duplicate(struct db *db, const struct version *v,
                                      struct version *duplicate, struct err *e);

/* The size of the owner's largest stored file of at most `most_bytes`; 0 if there is none. */
MUST_USE bool versions_largest_size(struct db *db, int64_t owner_key, int64_t most_bytes,
                                    int64_t *size_bytes, struct err *e);

/* Counts the uncommitted uploads of one guest or, if guest_key is 0, of the owner. */
MUST_USE bool versions_count_open(struct db *db, int64_t owner_key, int64_t guest_key,
                                  int64_t *count, struct err *e);

/* Like versions_find_duplicate, but the file name must match too, in any case. */
MUST_USE bool versions_find_same_name(struct db *db, const struct version *v,
                                      struct version *same_name, struct err *e);

MUST_USE bool versions_delete(struct db *db, const struct version *v, struct err *e);

MUST_USE bool versions_count_by_status(struct db *db, int64_t counts[STATUS_COUNT], struct err *e);
