/* Indexes the whole library again, a little with each commit, so that the writer is never held up.
 * A migration or a repair starts it by setting search_backfill_key to 1 in the table meta. */
#pragma once

#include "store/db/db.h"

/* Takes the next few photos. It sets *has_more if some are left, and else leaves it alone. */
MUST_USE bool search_backfill(struct db *db, bool *has_more, struct err *e);
