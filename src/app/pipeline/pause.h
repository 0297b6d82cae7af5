/* What an admin can stop and start: uploads, and the lanes. It is kept across restarts. */
#pragma once

#include "store/db/db.h"

/* `name` is uploads, a lane, or a consumer for all its lanes; `all` resumes everything. Audited.
 * `reason` may be NULL. */
MUST_USE bool pause_set(struct db *db, const char *name, bool is_paused, const char *reason,
                        struct err *e);
