/* Pausing and resuming uploads and lanes. A pause outlasts a restart. */
#pragma once

#include "store/db/db.h"

/* `name` is uploads, a lane, or a consumer for all its lanes; `all` resumes everything. Audited.
 * `reason` may be NULL. */
MUST_USE bool pause_set(struct db *db, const char *name, bool is_paused, const char *reason,
                        struct err *e);
