/* Checks the search index, for `fsck` and for the backfill that repairs it. */
#pragma once

#include "store/db/db.h"

/* Whether the index differs from what the photos' rows give. It reads the whole library, except for
 * what a backfill has yet to reach. */
MUST_USE bool search_index_differs(struct db *db, bool *differs, struct err *e);

/* Whether a block's own rows contradict each other. */
MUST_USE bool search_block_is_damaged(struct db *db, int64_t block, bool *is_damaged,
                                      struct err *e);
