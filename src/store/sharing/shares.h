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

/* The title is saved apart from the other terms, because a look-up gives the album's title in place
 * of a missing one. */
MUST_USE bool shares_save_terms(struct db *db, const struct share *share, struct err *e);
MUST_USE bool shares_save_title(struct db *db, const struct share *share, struct err *e);

/* For a link to a selection, which shows those of its photos that an album would. The cover's key
 * is 0 if none is ready. */
MUST_USE bool shares_add_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e);
MUST_USE bool shares_selects(struct db *db, int64_t key, int64_t photo_key, bool *selects,
                             struct err *e);
MUST_USE bool shares_count_selected(struct db *db, int64_t key, int64_t *count, struct err *e);
MUST_USE bool shares_choose_cover(struct db *db, int64_t key, int64_t *photo_key, struct err *e);
