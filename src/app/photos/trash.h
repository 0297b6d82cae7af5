/* Deleting photos: to the trash and back, or for good. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Both may be repeated. Restoring what is tucked under a photo restores that photo too. */
MUST_USE bool trash_put(struct db *db, struct version *current, struct err *e);
MUST_USE bool trash_restore(struct db *db, struct version *current, struct err *e);

/* Restores it without looking for its companions or its picture. */
MUST_USE bool trash_restore_unpaired(struct db *db, struct version *current, struct err *e);

/* Under a legal hold, both fail with ERR_HELD and change nothing. The files go once nothing else
 * refers to them. */
MUST_USE bool trash_purge(struct db *db, struct version *current, struct err *e);
MUST_USE bool trash_purge_version(struct db *db, const struct version *current,
                                  const struct version *v, struct err *e);

/* Each purges up to `most`, and passes over those under a hold. A retention of 0 keeps all. */
MUST_USE bool trash_empty(struct db *db, int64_t owner_key, int64_t most, int64_t *count,
                          struct err *e);
MUST_USE bool trash_expire(struct db *db, int64_t retention_ms, int64_t most, int64_t *count,
                           struct err *e);

/* When trash_expire will take the photo if the server runs on, by the wall clock; 0 for never. */
int64_t trash_purge_time_ms(struct db *db, const struct photo *photo, int64_t retention_ms);
