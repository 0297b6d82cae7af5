/* The queries on the live database that restoring single photos and albums from a snapshot
 * needs. */
#pragma once

#include "model/version.h"
#include "store/sharing/albums.h"

/* Gives a version that was just inserted the number that it had in the snapshot. */
MUST_USE bool restores_renumber(struct db *db, struct version *v, int64_t number, struct err *e);

/* Makes `v` the current version of the photo that was just inserted with it, and gives that photo
 * its old upload time, by which it sorts if it has no other date. A first version gets that time
 * too. Otherwise files that were restored together would seem to have been uploaded together, and
 * could be paired as companions. */
MUST_USE bool restores_backdate_photo(struct db *db, struct version *v, int64_t created_ms,
                                      struct err *e);

/* Finds the companion of that photo whose current version has this hash. */
MUST_USE bool restores_find_companion(struct db *db, const char *parent_id, const char *sha256,
                                      int64_t *key, struct err *e);

/* Finds an album, whoever owns it. */
MUST_USE bool restores_find_album(struct db *db, const char *id, struct album *album,
                                  struct err *e);
MUST_USE bool restores_set_album_id(struct db *db, struct album *album, const char *id,
                                    struct err *e);
MUST_USE bool restores_album_has(struct db *db, int64_t album_key, int64_t photo_key, bool *has,
                                 struct err *e);
