#include "app/sharing/albums.h"

#include "app/photos/companions.h"
#include "base/id.h"
#include "store/accounts/notifications.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"
#include "store/sharing/album_duplicates.h"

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
           companion_reveal(db, &view.current, e) &&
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
    if (album->role == ALBUM_OWNER && !album_duplicates_remove(db, album->key, &view.current, e))
        return false;
    return albums_remove_photo(db, album->key, photo->key, e);
}

/* The topic makes a newer notice replace the last, so making many links floods nobody. */
static bool notify_member(struct db *db, const struct album *album, int64_t member_key,
                          const char *message, struct err *e) {
    struct user member;
    if (!users_find(db, member_key, &member, e)) return false;
    const struct notification notification = {
        .event_id = id_new(db_arena(db)),
        .audience = member.id,
        .kind = "album_link_created",
        .message = message,
        .topic = arena_printf(db_arena(db), "link to %s for %s", album->id, member.id),
    };
    bool is_new = false;
    return notifications_insert(db, &notification, &is_new, e);
}

bool album_announce_link(struct db *db, const struct share *link, struct err *e) {
    if (!link->album_id || !link->allows_view) return true;
    struct album album;
    struct user owner;
    if (!albums_find(db, link->album_id, link->owner_key, &album, e) ||
        !users_find(db, link->owner_key, &owner, e)) {
        return false;
    }
    const char *message =
        arena_printf(db_arena(db),
                     "%s made a public link to the album \u201c%s\u201d. Anyone with the link can "
                     "see its photos, including any that you have added.",
                     owner.name, album.title);
    for (int64_t member_key = 0;;) {
        if (!albums_next_member(db, album.key, member_key, &member_key, e)) return false;
        if (!member_key) return true;
        if (!notify_member(db, &album, member_key, message, e)) return false;
    }
}
