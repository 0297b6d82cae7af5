/* The full-text index, which answers searches and every filtered list. Private to store/. */
#pragma once

#include "store/db/query.h"
#include "store/photos/timeline.h"

#define SEARCH_KEY_BITS 28 /* of a photo's key, in the index's rowid */
#define SEARCH_KEY_MAX ((1LL << SEARCH_KEY_BITS) - 1)

/* Registers the index's SQL functions with a new connection. */
bool search_add_functions(struct db *db);

/* Indexes the photos that triggers have marked as changed. It is called when the store opens, and
 * before each commit. */
MUST_USE bool search_refresh(struct db *db, struct err *e);

/* Opens a query for the second and the key of each matching photo, newest first. Within one second
 * they are in the order of their keys. */
MUST_USE bool search_open_keys(struct db *db, const struct photo_filter *filter, struct query *q,
                               struct err *e);

/* As timeline_list does. */
MUST_USE bool search_list(struct db *db, const struct photo_filter *filter, int64_t skipped,
                          int64_t *keys, size_t most, size_t *count, struct err *e);
MUST_USE bool search_count_months(struct db *db, const struct photo_filter *filter, json_t **months,
                                  struct err *e);

/* Whether the filter looks for particular photos, and so finds archived ones too. */
static inline bool filter_is_a_search(const struct photo_filter *f) {
    return f->search || f->only_favourites || f->tag || f->person || f->least_rating.is_set;
}

/* Translates the filter into an FTS5 query, in the step's arena. */
MUST_USE bool search_build_query(struct db *db, const struct photo_filter *filter,
                                 const char **expression, struct err *e);
