/* The table of public links. Deleting a link also deletes its guests. */
#pragma once

#include "model/share.h"
#include "store/db/db.h"

#define NO_SUCH_LINK "There is no such link. Its owner may have revoked it."

/* Fills in the key, the id and the token. */
MUST_USE bool shares_insert(struct db *db, struct share *share, struct err *e);
MUST_USE bool shares_delete(struct db *db, const struct share *share, struct err *e);

MUST_USE bool shares_find(struct db *db, const char *id, int64_t owner_key, struct share *share,
                          struct err *e);

/* The links of a disabled account are not found. */
MUST_USE bool shares_find_by_token(struct db *db, const char *token, struct share *share,
                                   struct err *e);
MUST_USE bool shares_find_of_guest(struct db *db, int64_t guest_key, struct share *share,
                                   struct err *e);

/* Finds the owner's newest link whose key is below `before_key`. Unless they are NULL, the link
 * must have that album and that photo. */
MUST_USE bool shares_find_next(struct db *db, int64_t owner_key, const char *album_id,
                               const char *photo_id, int64_t before_key, struct share *share,
                               struct err *e);
MUST_USE bool shares_count(struct db *db, int64_t owner_key, int64_t *count, struct err *e);
