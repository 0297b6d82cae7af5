/* An album shows equal files as one tile. A guest's upload is a duplicate there if the album has
 * the same bytes from a member or from an earlier guest, and it stays in the album unseen, so that
 * it takes over if that other photo goes.
 *
 * Only the album's own photos are compared. If the owner's other photos counted too, a guest could
 * find out which files the owner has. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Brings album_photos.is_duplicate up to date with this transaction's changes. */
MUST_USE bool album_duplicates_refresh(struct db *db, struct err *e);

/* Takes that photo's hidden duplicates out of the album. */
MUST_USE bool album_duplicates_remove(struct db *db, int64_t album_key, const struct version *v,
                                      struct err *e);

/* Lists the names of the guests who sent a photo's bytes, as far as the viewer may know them, in
 * the order of their uploads. The caller owns the array. */
MUST_USE bool album_duplicates_senders(struct db *db, const struct viewer *viewer,
                                       const struct version *v, json_t **names, struct err *e);
