/* The tables of albums, their members and their photos. An album *shows* a photo to others than its
 * owner if the photo is ready or failed, outside the trash, and neither a companion nor a hidden
 * duplicate. Triggers keep that in album_photos.is_shown. Only a ready photo can be the cover. */
#pragma once

#include "store/db/db.h"

enum album_role { ALBUM_VIEW, ALBUM_ADD, ALBUM_OWNER, ALBUM_ROLE_COUNT };
extern const char *const album_role_names[ALBUM_ROLE_COUNT];

enum album_order { ALBUM_NEWEST_FIRST, ALBUM_OLDEST_FIRST, ALBUM_ORDER_COUNT };
extern const char *const album_order_names[ALBUM_ORDER_COUNT];

/* How an album presents itself, to its members and to the visitors of its links. */
struct album_details {
    const char *description; /* or NULL */
    enum album_order order;
};

struct album {
    int64_t key;
    const char *id;
    int64_t owner_key;
    const char *title;
    struct album_details details;
    int64_t cover_key;    /* the photo that was chosen, or 0 */
    enum album_role role; /* of the account that it was found for */
};

/* The caller sets the owner, the title and the details, and this fills in the rest. */
MUST_USE bool albums_insert(struct db *db, struct album *album, struct err *e);
MUST_USE bool albums_save(struct db *db, const struct album *album, struct err *e);
MUST_USE bool albums_delete(struct db *db, const struct album *album, struct err *e);

/* An album that is not shared with that account fails in the same way as no album. */
MUST_USE bool albums_find(struct db *db, const char *id, int64_t user_key, struct album *album,
                          struct err *e);

/* A key of 0, as a link without an album has, gives no description and the newest first. */
MUST_USE bool albums_find_details(struct db *db, int64_t key, struct album_details *details,
                                  struct err *e);
MUST_USE bool albums_count(struct db *db, int64_t owner_key, int64_t *count, struct err *e);

/* These give the API's JSON, except that `cover` is a photo's key. The list is newest first. Unless
 * `photo_key` is 0, it has only the albums that hold that photo. */
MUST_USE bool albums_to_json(struct db *db, int64_t key, int64_t user_key, json_t **json,
                             struct err *e);
MUST_USE bool albums_list(struct db *db, int64_t user_key, int64_t photo_key, struct page *page,
                          struct err *e);

/* Gives the chosen cover if the album shows it, else the first photo that it shows, else 0. */
MUST_USE bool albums_choose_cover(struct db *db, int64_t key, int64_t *photo_key, struct err *e);

/* Steps through the members other than the owner, in the order of their keys; 0 after the last. */
MUST_USE bool albums_next_member(struct db *db, int64_t key, int64_t after_user_key,
                                 int64_t *user_key, struct err *e);

MUST_USE bool albums_has_member(struct db *db, int64_t key, int64_t user_key, bool *has,
                                struct err *e);
MUST_USE bool albums_set_member(struct db *db, const struct album *album, int64_t user_key,
                                enum album_role role, struct err *e);

/* Also takes the member's photos out of the album. */
MUST_USE bool albums_remove_member(struct db *db, const struct album *album, int64_t user_key,
                                   struct err *e);

/* Adding or removing a photo twice is no error. Removing it also removes guests' copies of it. */
MUST_USE bool albums_add_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e);
MUST_USE bool albums_remove_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e);

/* Whether this album, or any album of which that account is a member, shows the photo to others. */
MUST_USE bool albums_shows(struct db *db, int64_t key, int64_t photo_key, bool *shows,
                           struct err *e);
MUST_USE bool albums_show_to(struct db *db, int64_t user_key, int64_t photo_key, bool *shows,
                             struct err *e);

/* Finds that photo among the ready ones that the album shows, or the guest's copy shown in its
 * place. */
MUST_USE bool albums_find_shown(struct db *db, int64_t key, int64_t photo_key, int64_t *shown_key,
                                struct err *e);
