/* The rules for what an album's owner and members may do with it. In every call, `album->role` is
 * the role of the account that acts, as albums_find sets it. */
#pragma once

#include "model/share.h"
#include "model/version.h"
#include "store/sharing/albums.h"

#define ALBUM_DESCRIPTION_MAX_BYTES 4000
#define ALBUM_TITLE_MAX_BYTES 200

/* The caller sets the owner and the title, and this fills in the rest. */
MUST_USE bool album_create(struct db *db, struct album *album, struct err *e);

/* Fails with ERR_DENIED unless the actor has at least that role. */
MUST_USE bool album_require(const struct album *album, enum album_role least, struct err *e);

/* Stores the title and the cover. Unless `cover_id` is NULL, that photo becomes the cover. */
MUST_USE bool album_update(struct db *db, struct album *album, const struct viewer *actor,
                           const char *cover_id, struct err *e);

/* Deletes the album and its links. The photos stay in their owners' libraries. */
MUST_USE bool album_delete(struct db *db, const struct album *album, struct err *e);

/* Adds a photo, which must be the actor's own. */
MUST_USE bool album_add(struct db *db, const struct album *album, int64_t actor_key,
                        const char *photo_id, struct err *e);

/* The owner may remove any photo, and a member only their own. A photo that is not in the album is
 * no error. */
MUST_USE bool album_remove(struct db *db, const struct album *album, int64_t actor_key,
                           const char *photo_id, struct err *e);

/* Only the owner chooses the members, but a member may leave. Their photos leave with them. */
MUST_USE bool album_set_member(struct db *db, const struct album *album, const char *username,
                               enum album_role role, struct err *e);
MUST_USE bool album_remove_member(struct db *db, const struct album *album, const char *actor_name,
                                  const char *username, struct err *e);

/* Tells the members that a new link shows the album, and so their photos, to people outside it. */
MUST_USE bool album_announce_link(struct db *db, const struct album *album, struct err *e);
