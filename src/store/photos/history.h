/* The story of each version. It outlives events and jobs, and goes only with its photo. */
#pragma once

#include "store/db/db.h"

/* `detail` may be NULL. The actor is the step's cause. */
MUST_USE bool history_add(struct db *db, int64_t version_key, const char *what, const char *detail,
                          struct err *e);

#define HISTORY_LINES_SHOWN 2000

/* The newest lines of all the photo's versions, oldest first, as an array that the caller owns. */
MUST_USE bool history_to_json(struct db *db, int64_t photo_key, json_t **lines, struct err *e);
