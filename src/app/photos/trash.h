/* Deleting photos: to the trash and back, or for good. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Both may be repeated. Restoring a stacked photo also restores the photo above it. */
MUST_USE bool trash_put(struct db *db, struct version *current, struct err *e);
MUST_USE bool trash_restore(struct db *db, struct version *current, struct err *e);

/* Like trash_restore, but leaves the photo's parent alone, and does not look for new pairs. */
MUST_USE bool trash_restore_unpaired(struct db *db, struct version *current, struct err *e);

/* These delete a photo, or one of its other versions, for good. Under a legal hold, they fail with
 * ERR_HELD and change nothing. The files are unlinked once nothing else refers to them. */
MUST_USE bool trash_purge(struct db *db, struct version *current, struct err *e);
MUST_USE bool trash_purge_version(struct db *db, const struct version *current,
                                  const struct version *v, struct err *e);

/* These purge up to `most` photos, and skip those under a legal hold. trash_expire takes only those
 * that have been in the trash for `retention_ms`, and none at all if that is 0. */
MUST_USE bool trash_empty(struct db *db, int64_t owner_key, int64_t most, int64_t *count,
                          struct err *e);
MUST_USE bool trash_expire(struct db *db, int64_t retention_ms, int64_t most, int64_t *count,
                           struct err *e);

/* The wall-clock time at which trash_expire will purge the photo, if the server keeps running until
 * then; 0 for never. */
int64_t trash_purge_time_ms(struct db *db, const struct photo *photo, int64_t retention_ms);
