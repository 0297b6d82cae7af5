/* The text that was read from a version's picture or document. */
#pragma once

#include "store/db/db.h"

/* Gives "" for a version that has none. */
MUST_USE bool texts_find(struct db *db, int64_t version_key, const char **text, struct err *e);

/* An empty text removes the row. */
MUST_USE bool texts_save(struct db *db, int64_t version_key, const char *text, struct err *e);
