/* Lets uploads from the page and the API find their companions, by the path that the file has at
 * its sender. The path is used for nothing else. */
#pragma once

#include "app/ingest/commit.h"
#include "store/sharing/albums.h"

/* Call it before commit_read. `text` may be NULL or empty. It is ignored for a guest's upload and
 * for a replacement, which never become companions. */
MUST_USE bool upload_take_path(struct arena *a, struct commit *c, const char *text, struct err *e);

/* Calls commit_write, and saves the path. If the upload was a duplicate, the stored photo gets the
 * path, so sending a folder again pairs the files that the library already has. */
MUST_USE bool upload_commit(struct db *db, struct commit *c, struct err *e);

/* Like album_add, for a file that is being uploaded into the album. Its owner has not chosen to
 * give it a tile, so it can still become the companion of a picture in that album. */
MUST_USE bool upload_add_to_album(struct db *db, const struct album *album, int64_t actor_key,
                                  const char *photo_id, struct err *e);
