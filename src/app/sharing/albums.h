/* What an album's owner and its members may do with it. `album->role` is the actor's. */
#pragma once

#include "model/share.h"
#include "model/version.h"
#include "store/sharing/albums.h"

#define ALBUM_TITLE_MAX_BYTES 200

/* Takes the owner and the title. */
MUST_USE bool album_create(struct db *db, struct album *album, struct err *e);

/* ERR_DENIED, with a text that says who can. */
MUST_USE bool album_require(const struct album *album, enum album_role least, struct err *e);

/* One of the actor's own photos. */
MUST_USE bool album_add(struct db *db, const struct album *album, int64_t actor_key,
                        const char *photo_id, struct err *e);

/* The owner takes out any photo, and a member their own. One that is not in it is passed over. */
MUST_USE bool album_remove(struct db *db, const struct album *album, int64_t actor_key,
                           const char *photo_id, struct err *e);

/* Tells the members that a new link shows the album, and so their photos, to people outside it. */
MUST_USE bool album_announce_link(struct db *db, const struct share *link, struct err *e);
