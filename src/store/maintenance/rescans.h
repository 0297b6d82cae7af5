/* The stored files that a rescan looks at: those of versions that can still be blocked. Both
 * functions leave v->key 0 when there are no more. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* A version with the next higher hash. In that order, bytes that versions share are scanned once.
 */
MUST_USE bool rescans_next_file(struct db *db, const char *sha256, struct version *v,
                                struct err *e);

/* The next version that has exactly this hash. */
MUST_USE bool rescans_next_copy(struct db *db, const char *sha256, int64_t after_key,
                                struct version *v, struct err *e);
