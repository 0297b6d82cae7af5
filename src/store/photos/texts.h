/* The text that was read from a version's picture or document. */
#pragma once

#include "model/picture.h"
#include "store/db/db.h"

/* Gives "" for a version that has none. */
MUST_USE bool texts_find_of_version(struct db *db, int64_t version_key, const char **text,
                                    struct err *e);

/* An empty text removes the row. */
MUST_USE bool texts_save(struct db *db, int64_t version_key, const char *text, struct err *e);

MUST_USE bool texts_save_hint(struct db *db, int64_t version_key, enum text_hint hint,
                              struct err *e);
