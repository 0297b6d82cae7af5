/* Translates the words of a search into a condition for the index. Private to store/search/. */
#pragma once

#include "store/search/condition.h"

/* Adds a part to `all` for each word of the filter's search. */
MUST_USE bool words_add_condition(struct db *db, struct condition *all,
                                  const struct photo_filter *filter, struct err *e);

/* These are also filters of their own. */
struct condition *is_on_date(struct arena *a, const struct date_pattern *date);
struct condition *is_favourite_of(struct arena *a, int64_t viewer_key);
