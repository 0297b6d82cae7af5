/* Versions. Only app/pipeline/transition.c may save one with a new status. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

#define NO_SUCH_UPLOAD "There is no upload with that id."

/* Fills in the key and the number. Unless photo.key is set, it makes the photo too. */
MUST_USE bool versions_insert(struct db *db, struct version *v, struct err *e);

/* Stores all that can change, here and in the photo; ERR_CONFLICT if the status is not `was`. */
MUST_USE bool versions_save(struct db *db, struct version *v, enum status was, struct err *e);

/* Stores the rest of what a render learned: `description`, and v->picture's kind, frames, duration
 * and ThumbHash. Read the version again to see the description in it. */
MUST_USE bool versions_save_metadata(struct db *db, const struct version *v,
                                     const struct description *description, struct err *e);

MUST_USE bool versions_rename(struct db *db, struct version *v, const char *filename,
                              struct err *e);

MUST_USE bool versions_find(struct db *db, int64_t key, struct version *v, struct err *e);
MUST_USE bool versions_find_upload(struct db *db, const char *upload_id, int64_t owner_key,
                                   struct version *v, struct err *e);
MUST_USE bool versions_find_numbered(struct db *db, int64_t photo_key, int64_t number,
                                     struct version *v, struct err *e);

/* All of them, oldest first. The other lists stop at list->most. */
MUST_USE bool versions_list_of_photo(struct db *db, int64_t photo_key, struct version_list *list,
                                     struct err *e);
MUST_USE bool versions_list_after(struct db *db, int64_t key, struct version_list *list,
                                  struct err *e);

/* Open uploads of that status to which no bytes have come for that long. */
MUST_USE bool versions_list_idle(struct db *db, enum status status, int64_t idle_ms,
                                 struct version_list *list, struct err *e);

/* Those that wait for a scan or a render that is not in the queue. */
MUST_USE bool versions_list_jobless(struct db *db, struct version_list *list, struct err *e);

/* The owner's committed, current, unrejected version with the same hash; twin->key may be 0.
 * For a guest's upload, one of their own comes first. */
MUST_USE bool versions_find_duplicate(struct db *db, const struct version *v,
                                      struct version *duplicate, struct err *e);

/* Of the owner's stored files up to that size; 0 if there is none. */
MUST_USE bool versions_largest_size(struct db *db, int64_t owner_key, int64_t most_bytes,
                                    int64_t *size_bytes, struct err *e);

/* One guest's, or with a guest_key of 0 the owner's own. */
MUST_USE bool versions_count_open(struct db *db, int64_t owner_key, int64_t guest_key,
                                  int64_t *count, struct err *e);

/* The same, but only one that also has its name. */
MUST_USE bool versions_find_same_name(struct db *db, const struct version *v,
                                      struct version *same_name, struct err *e);

MUST_USE bool versions_delete(struct db *db, const struct version *v, struct err *e);

MUST_USE bool versions_count_by_status(struct db *db, int64_t counts[STATUS_COUNT], struct err *e);
