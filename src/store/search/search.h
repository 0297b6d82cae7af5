/* Answers every filtered list from the search index; see docs/internals/search.md. */
#pragma once

#include "store/photos/timeline.h"

/* As timeline_list and timeline_months do. */
MUST_USE bool search_list(struct db *db, const struct photo_filter *filter, int64_t skipped,
                          int64_t *keys, size_t most, size_t *count, struct err *e);
MUST_USE bool search_count_months(struct db *db, const struct photo_filter *filter, json_t **months,
                                  struct err *e);

/* Calls `visit` for each match that has a place, in no particular order. */
typedef void place_visitor(void *context, int64_t key, int64_t sort_ms, struct place place);
MUST_USE bool search_each_place(struct db *db, const struct photo_filter *filter,
                                place_visitor *visit, void *context, struct err *e);
