/* The queries of `import`: which facts it has applied to a photo, and which albums it has made. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Records that a fact, such as "favourite", has been imported for the photo. *is_new is false if it
 * had been before. */
MUST_USE bool imports_mark(struct db *db, int64_t photo_key, const char *fact, bool *is_new,
                           struct err *e);
MUST_USE bool imports_has_mark(struct db *db, int64_t photo_key, const char *fact, bool *has,
                               struct err *e);
MUST_USE bool imports_unmark(struct db *db, int64_t photo_key, const char *fact, struct err *e);

/* Finds the album that an import has used for that title, even if it has been renamed since, or
 * else the owner's album with that title. imports_keep_album records the use. */
MUST_USE bool imports_find_album(struct db *db, int64_t owner_key, const char *title, int64_t *key,
                                 struct err *e);
MUST_USE bool imports_keep_album(struct db *db, int64_t key, const char *title, struct err *e);

/* Finds a committed version of the owner's with that hash. It prefers one that still has its file,
 * then one that is not in the trash, then one that has left quarantine. */
MUST_USE bool imports_find_bytes(struct db *db, int64_t owner_key, const char *sha256,
                                 struct version *v, struct err *e);

/* Forgets that the owner has deleted those bytes for good, so that they may be stored again. */
MUST_USE bool imports_forget_purge(struct db *db, int64_t owner_key, const char *sha256,
                                   struct err *e);
