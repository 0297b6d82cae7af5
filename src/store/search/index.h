/* Keeps the search index up to date. Triggers note each changed photo in search_stale, and the
 * writer indexes those again before it commits. docs/internals/search.md describes the index. */
#pragma once

#include "store/db/db.h"

/* Registers the index's SQL functions with a new connection. */
bool search_add_functions(struct db *db);

/* Indexes the photos that have changed, and a few more if a backfill is under way. */
MUST_USE bool search_refresh(struct db *db, struct err *e);

/* A backfill indexes the whole library again, a little with each commit, so that the writer is
 * never held up. A migration or a repair starts it by setting search_backfill_key to 1 in the table
 * meta. This sets *has_more while one is under way, and makes sure that the commit advances it. */
MUST_USE bool search_backfill(struct db *db, bool *has_more, struct err *e);
