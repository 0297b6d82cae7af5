/* Albums, their members and their photos. */
#pragma once

#include "store/db/db.h"

enum album_role { ALBUM_VIEW, ALBUM_ADD, ALBUM_OWNER, ALBUM_ROLE_COUNT };
extern const char *const album_role_names[ALBUM_ROLE_COUNT];

struct album {
    int64_t key;
    const char *id;
    int64_t owner_key;
    const char *title;
    int64_t cover_key;    /* the photo that was chosen, or 0 */
    enum album_role role; /* of the account that it was found for */
};

/* Takes the owner and the title, and fills in the rest. */
MUST_USE bool albums_insert(struct db *db, struct album *album, struct err *e);
MUST_USE bool albums_save(struct db *db, const struct album *album, struct err *e);
MUST_USE bool albums_delete(struct db *db, const struct album *album, struct err *e);

/* An album that is not shared with that account fails in the same way as no album. */
MUST_USE bool albums_find(struct db *db, const char *id, int64_t user_key, struct album *album,
                          struct err *e);
MUST_USE bool albums_count(struct db *db, int64_t owner_key, int64_t *count, struct err *e);

/* For the API, but with `cover` as the key of a photo. The list is newest first; with a photo_key
 * it has only the albums that hold that photo. */
MUST_USE bool albums_to_json(struct db *db, int64_t key, int64_t user_key, json_t **json,
                             struct err *e);
MUST_USE bool albums_list(struct db *db, int64_t user_key, int64_t photo_key, struct page *page,
                          struct err *e);

/* The chosen one if the album shows it, else the first that it shows, else 0. */
MUST_USE bool albums_choose_cover(struct db *db, int64_t key, int64_t *photo_key, struct err *e);

/* The members other than the owner, in the order of their keys; 0 after the last. */
MUST_USE bool albums_next_member(struct db *db, int64_t key, int64_t after_user_key,
                                 int64_t *user_key, struct err *e);

MUST_USE bool albums_set_member(struct db *db, const struct album *album, int64_t user_key,
                                enum album_role role, struct err *e);

/* Their photos leave with them. */
MUST_USE bool albums_remove_member(struct db *db, const struct album *album, int64_t user_key,
                                   struct err *e);

/* Both may be repeated. */
MUST_USE bool albums_add_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e);
MUST_USE bool albums_remove_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e);

/* Whether this album, or any album of which that account is a member, shows the photo to others. */
MUST_USE bool albums_shows(struct db *db, int64_t key, int64_t photo_key, bool *shows,
                           struct err *e);
MUST_USE bool albums_show_to(struct db *db, int64_t user_key, int64_t photo_key, bool *shows,
                             struct err *e);

/* That photo, or the guest's copy that the album shows in its place; 0 if it shows neither. */
MUST_USE bool albums_find_shown(struct db *db, int64_t key, int64_t photo_key, int64_t *shown_key,
                                struct err *e);
