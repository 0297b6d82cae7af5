/* Keeps the search index up to date. Triggers note each changed photo in search_stale, and the
 * writer indexes those again before it commits. docs/internals/search.md describes the index. */
#pragma once

#include "store/db/db.h"

/* Registers the index's SQL functions with a new connection. */
bool search_add_functions(struct db *db);

/* Indexes the photos that have changed, and a few more if a backfill is under way. */
MUST_USE bool search_refresh(struct db *db, struct err *e);

/* A backfill indexes the whole library again, a little with each commit, so that the writer is
 * never held up. This row of the table meta holds the next photo's key, or 0. A migration or a
 * repair starts a backfill by setting it to 1. */
#define SEARCH_BACKFILL_KEY "search_backfill_key"

/* Sets *has_more while a backfill is under way, and makes sure that the commit advances it. */
MUST_USE bool search_backfill(struct db *db, bool *has_more, struct err *e);
