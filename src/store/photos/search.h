/* The search index. Private to store/. */
#pragma once

#include "store/db/query.h"
#include "store/photos/timeline.h"

bool search_add_functions(struct db *db); /* To a new connection. */

/* Indexes what the triggers have noted. It is called at the start, and before each commit. */
MUST_USE bool search_refresh(struct db *db, struct err *e);

/* The keys of the photos that match, in the timeline's order to the second. */
MUST_USE bool search_open_keys(struct db *db, const struct photo_filter *filter, int64_t skipped,
                               struct query *q, struct err *e);
MUST_USE bool search_count_months(struct db *db, const struct photo_filter *filter, json_t **months,
                                  struct err *e);

/* The filter as an FTS5 query, in the step's arena. */
MUST_USE bool search_express(struct db *db, const struct photo_filter *filter,
                             const char **expression, struct err *e);
