/* What bringing single photos and albums back from a snapshot needs of the live database. */
#pragma once

#include "model/version.h"
#include "store/sharing/albums.h"

/* Gives a version that was just inserted the number that it had in the snapshot. */
MUST_USE bool restores_renumber(struct db *db, struct version *v, int64_t number, struct err *e);

/* Makes `v` the current version of the photo that was just inserted with it, and gives that photo
 * its old upload time, by which it sorts if it has no other date. A first version gets that time
 * too, or files that were restored together would seem to have arrived together, and so to pair. */
MUST_USE bool restores_backdate_photo(struct db *db, struct version *v, int64_t created_ms,
                                      struct err *e);

/* The companion of that photo whose current version has these bytes; *key is 0 if there is none. */
MUST_USE bool restores_find_companion(struct db *db, const char *parent_id, const char *sha256,
                                      int64_t *key, struct err *e);

/* Finds an album whoever owns it; album->key is 0 if there is none. */
MUST_USE bool restores_find_album(struct db *db, const char *id, struct album *album,
                                  struct err *e);
MUST_USE bool restores_set_album_id(struct db *db, struct album *album, const char *id,
                                    struct err *e);
MUST_USE bool restores_album_has(struct db *db, int64_t album_key, int64_t photo_key, bool *has,
                                 struct err *e);
