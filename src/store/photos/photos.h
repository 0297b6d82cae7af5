/* Photos, each seen through its current version. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Another owner's photo fails in the same way as no photo. */
MUST_USE bool photos_find(struct db *db, const char *id, int64_t owner_key, struct photo_view *view,
                          struct err *e);
MUST_USE bool photos_find_key(struct db *db, int64_t key, struct photo_view *view, struct err *e);
bool photos_fail_missing(struct err *e); /* As they do; false. */

/* Stores the caption, the date, the favourite and the hold. `current` gives the other dates. */
MUST_USE bool photos_save_edits(struct db *db, struct version *current, struct err *e);

/* What was tucked under the photo moves to the parent too. A parent_key of 0 brings it back out. */
MUST_USE bool photos_stack(struct db *db, struct photo *photo, int64_t parent_key,
                           enum photo_role role, struct err *e);

MUST_USE bool photos_set_pairing(struct db *db, struct photo *photo, enum pairing pairing,
                                 struct err *e);

/* The first one under that parent whose key is above `after_key`; *key is 0 if there is none. */
MUST_USE bool photos_next_stacked(struct db *db, int64_t parent_key, int64_t after_key,
                                  int64_t *key, struct err *e);

/* These count what is tucked under the photo as part of it. */
MUST_USE bool photos_set_in_trash(struct db *db, struct photo *photo, bool in_trash, struct err *e);
MUST_USE bool photos_is_held(struct db *db, const struct photo *photo, bool *is_held,
                             struct err *e);

/* Gives all that is in that trash its whole retention time again. It takes ANY_OWNER. */
MUST_USE bool photos_restart_trash(struct db *db, int64_t owner_key, struct err *e);

MUST_USE bool photos_count_held(struct db *db, int64_t owner_key, int64_t *count, struct err *e);

/* Photos in the trash that no hold keeps there. Each sets *key to 0 if there is none. A
 * disabled account cannot look into its trash, so nothing of it is overdue. */
MUST_USE bool photos_next_overdue(struct db *db, int64_t age_ms, int64_t *key, struct err *e);
MUST_USE bool photos_next_in_trash(struct db *db, int64_t owner_key, int64_t *key, struct err *e);
MUST_USE bool photos_count_trash(struct db *db, int64_t owner_key, int64_t *purgeable,
                                 int64_t *held, struct err *e);

/* With its versions, their jobs and their history. The files follow after the commit. */
MUST_USE bool photos_delete(struct db *db, const struct photo *photo, struct err *e);

MUST_USE bool photos_was_purged(struct db *db, int64_t owner_key, const char *sha256,
                                bool *was_purged, struct err *e);

/* Whether any version of a photo that is purged or in the trash had these bytes. */
MUST_USE bool photos_was_deleted(struct db *db, int64_t owner_key, const char *sha256,
                                 bool *was_deleted, struct err *e);
