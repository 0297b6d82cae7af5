/* Single named values that belong to the whole library. */
#pragma once

#include "store/db/db.h"

/* A name that was never set reads as 0. */
MUST_USE bool meta_get(struct db *db, const char *name, int64_t *value, struct err *e);
MUST_USE bool meta_set(struct db *db, const char *name, int64_t value, struct err *e);

MUST_USE bool meta_get_text(struct db *db, const char *name, const char **value, struct err *e);
MUST_USE bool meta_set_text(struct db *db, const char *name, const char *value, struct err *e);
MUST_USE bool meta_set_text_once(struct db *db, const char *name, const char *value, struct err *e);
