/* Deletes rows that have expired. The history and the audit trail are never pruned. */
#pragma once

#include "store/db/db.h"

#define EVENT_RETENTION_MS (30 * DAY_MS)

/* Removes up to `most` rows each of expired sessions, idempotency keys and remembered tombstones,
 * and of old events with their jobs. */
MUST_USE bool prune(struct db *db, int64_t most, int64_t *removed, struct err *e);
