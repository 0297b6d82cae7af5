/* The history of each version: a line for everything that happened to it. Unlike events and jobs,
 * it is kept for as long as the version. */
#pragma once

#include "store/db/db.h"

/* Adds a line, with the actor and correlation id of db_cause. `detail` may be NULL. */
MUST_USE bool history_add(struct db *db, int64_t version_key, const char *what, const char *detail,
                          struct err *e);

#define HISTORY_LINES_SHOWN 2000

/* The newest lines of all the photo's versions, oldest first, as an array that the caller owns. */
MUST_USE bool history_to_json(struct db *db, int64_t photo_key, json_t **lines, struct err *e);
