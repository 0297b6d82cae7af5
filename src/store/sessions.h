/* Browser sessions, known by the hash of their cookie. */
#pragma once

#include "store/db.h"

MUST_USE bool sessions_insert(struct db *db, const char *hash, int64_t user_key,
                              int64_t lifetime_ms, struct err *e);

/* *user_key is 0 if the session is unknown or has expired. */
MUST_USE bool sessions_find(struct db *db, const char *hash, int64_t *user_key, struct err *e);

MUST_USE bool sessions_delete(struct db *db, const char *hash, struct err *e);
MUST_USE bool sessions_delete_all_of(struct db *db, int64_t user_key, struct err *e);
