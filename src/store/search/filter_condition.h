/* Translates a filter into a condition for the index. Private to store/search/. */
#pragma once

#include "store/search/condition.h"

/* The condition leaves out the filter's cursor, and lives in the step's arena. */
MUST_USE bool filter_to_condition(struct db *db, const struct photo_filter *filter,
                                  struct condition **condition, struct err *e);
