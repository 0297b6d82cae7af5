/* After an upgrade, the photos that the backfill has not reached are still in the FTS5 table
 * photo_search, which has most of the same terms. Each photo is in exactly one of the two indexes,
 * and a search reads both. Private to store/search/. */
#pragma once

#include "store/search/columns.h"
#include "store/search/condition.h"

MUST_USE bool former_index_is_in_use(struct db *db, bool *is_in_use, struct err *e);

/* Gives each term of the condition the photos that have it there. */
MUST_USE bool former_index_find(struct db *db, struct condition *condition, struct err *e);

/* Fills the empty cells of those photos from their rows. */
MUST_USE bool former_index_fill(struct db *db, enum column column, int64_t block,
                                const struct key_set *photos, struct cells *cells, struct err *e);

/* Removes the photos of search_stale, up to that key. */
MUST_USE bool former_index_remove_stale(struct db *db, int64_t last_key, struct err *e);

/* Frees the table's space, once the backfill has ended. */
MUST_USE bool former_index_clear(struct db *db, struct err *e);
