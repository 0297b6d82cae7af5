/* What imports remember, and what they look up. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

MUST_USE bool imports_mark(struct db *db, int64_t photo_key, const char *fact, bool *is_new,
                           struct err *e);
MUST_USE bool imports_has_mark(struct db *db, int64_t photo_key, const char *fact, bool *has,
                               struct err *e);

/* *key is 0 if there is none. */
MUST_USE bool imports_find_album(struct db *db, int64_t owner_key, const char *title, int64_t *key,
                                 struct err *e);
MUST_USE bool imports_keep_album(struct db *db, int64_t key, const char *title, struct err *e);

/* The owner's version that holds those bytes most safely, or once held them; v->key may be 0. */
MUST_USE bool imports_find_bytes(struct db *db, int64_t owner_key, const char *sha256,
                                 struct version *v, struct err *e);

/* Forgets that the owner has deleted those bytes for good, so that they may be stored again. */
MUST_USE bool imports_forget_purge(struct db *db, int64_t owner_key, const char *sha256,
                                   struct err *e);
