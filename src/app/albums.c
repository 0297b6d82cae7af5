#include "app/albums.h"

#include "store/photos.h"

#define ALBUMS_MAX 10000

bool album_create(struct db *db, struct album *album, struct err *e) {
    int64_t count = 0;
    return albums_count(db, album->owner_key, &count, e) &&
           (count < ALBUMS_MAX ||
            fail(e, ERR_CONFLICT, "An account may have %d albums. Delete some.", ALBUMS_MAX)) &&
           albums_insert(db, album, e);
}

bool album_require(const struct album *album, enum album_role least, struct err *e) {
    return album->role >= least ||
           fail(e, ERR_DENIED, "%s",
                least == ALBUM_OWNER ? "Only the album's owner can do that."
                                     : "This album is shared with you to view, not to add to.");
}

bool album_add(struct db *db, const struct album *album, int64_t actor_key, const char *photo_id,
               struct err *e) {
    struct photo_view view;
    return album_require(album, ALBUM_ADD, e) && photos_find(db, photo_id, actor_key, &view, e) &&
           albums_add_photo(db, album->key, view.current.photo.key, e);
}

bool album_remove(struct db *db, const struct album *album, int64_t actor_key, const char *photo_id,
                  struct err *e) {
    struct photo_view view;
    const struct photo *photo = &view.current.photo;
    if (!photos_find(db, photo_id, ANY_OWNER, &view, e)) return e->code == ERR_NOT_FOUND;
    if (photo->owner_key != actor_key) {
        bool is_shown = false;
        if (!albums_shows(db, album->key, photo->key, &is_shown, e)) return false;
        if (!is_shown) return true;
        if (!album_require(album, ALBUM_OWNER, e)) return false;
    }
    return albums_remove_photo(db, album->key, photo->key, e);
}
