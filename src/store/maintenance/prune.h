/* Forgetting what has served its time. The history and the audit trail stay. */
#pragma once

#include "store/db/db.h"

#define EVENT_RETENTION_MS (30 * DAY_MS)

/* Removes up to `most` each of expired sessions, keys and graves, old events and their jobs. */
MUST_USE bool prune(struct db *db, int64_t most, int64_t *removed, struct err *e);
