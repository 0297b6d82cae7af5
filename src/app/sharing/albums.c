#include "app/sharing/albums.h"

#include "app/accounts/accounts.h"
#include "app/photos/companions.h"
#include "app/sharing/access.h"
#include "base/id.h"
#include "store/accounts/notifications.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"
#include "store/sharing/album_duplicates.h"
#include "store/sharing/guests.h"

#define ALBUMS_MAX 10000

bool album_create(struct db *db, struct album *album, struct err *e) {
    int64_t count = 0;
    if (!albums_count(db, album->owner_key, &count, e)) return false;
    if (count >= ALBUMS_MAX)
        return fail(e, ERR_CONFLICT, "An account may have %d albums. Delete some.", ALBUMS_MAX);
    return albums_insert(db, album, e);
}

bool album_require(const struct album *album, enum album_role least, struct err *e) {
    return album->role >= least ||
           fail(e, ERR_DENIED, "%s",
                least == ALBUM_OWNER ? "Only the album's owner can do that."
                                     : "This album is shared with you to view, not to add to.");
}

static bool choose_cover(struct db *db, struct album *album, const struct viewer *actor,
                         const char *photo_id, struct err *e) {
    struct photo_view view;
    if (!access_find(db, actor, photo_id, &view, e)) return false;
    if (albums_find_shown(db, album->key, view.current.photo.key, &album->cover_key, e))
        return true;
    if (e->code != ERR_NOT_FOUND) return false;
    return fail(e, ERR_CONFLICT, "The cover must be a ready photo of this album.");
}

bool album_update(struct db *db, struct album *album, const struct viewer *actor,
                  const char *cover_id, struct err *e) {
    if (!album_require(album, ALBUM_OWNER, e)) return false;
    if (cover_id && !choose_cover(db, album, actor, cover_id, e)) return false;
    return albums_save(db, album, e);
}

/* The album's links go with it, so their guests' open uploads expire, as in link_revoke. */
bool album_delete(struct db *db, const struct album *album, struct err *e) {
    return album_require(album, ALBUM_OWNER, e) &&
           guests_expire_uploads_of_album(db, album->key, e) && albums_delete(db, album, e);
}

bool album_add(struct db *db, const struct album *album, int64_t actor_key, const char *photo_id,
               struct err *e) {
    struct photo_view view;
    return album_require(album, ALBUM_ADD, e) && photos_find(db, photo_id, actor_key, &view, e) &&
           companion_unstack_for_use(db, &view.current, e) &&
           albums_add_photo(db, album->key, view.current.photo.key, e);
}

bool album_remove(struct db *db, const struct album *album, int64_t actor_key, const char *photo_id,
                  struct err *e) {
    struct photo_view view;
    const struct photo *photo = &view.current.photo;
    if (!photos_find(db, photo_id, ANY_OWNER, &view, e)) return allow_missing(false, e);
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

static bool find_member(struct db *db, const struct album *album, const char *username,
                        struct user *member, struct err *e) {
    if (!account_find_for_member(db, username, member, e)) return false;
    return member->key != album->owner_key ||
           fail(e, ERR_CONFLICT, "That is the album's owner, who stays so until it is deleted.");
}

/* The notification replaces the member's last one of that kind about this album, so that neither
 * many links nor many invitations flood them. */
static bool notify_member(struct db *db, const struct album *album, int64_t member_key,
                          const char *kind, const char *topic, const char *message, struct err *e) {
    struct user member;
    if (!users_find(db, member_key, &member, e)) return false;
    const struct notification notification = {
        .event_id = id_new(db_arena(db)),
        .audience = member.id,
        .kind = kind,
        .message = message,
        .album_id = album->id,
        .topic = arena_printf(db_arena(db), "%s to %s for %s", topic, album->id, member.id),
    };
    bool is_new = false;
    return notifications_insert(db, &notification, &is_new, e);
}

static bool welcome_member(struct db *db, const struct album *album, int64_t member_key,
                           enum album_role role, struct err *e) {
    struct user owner;
    if (!users_find(db, album->owner_key, &owner, e)) return false;
    const char *message =
        arena_printf(db_arena(db), "%s shared the album \u201c%s\u201d with you.%s", owner.name,
                     album->title, role == ALBUM_ADD ? " You can add your own photos." : "");
    return notify_member(db, album, member_key, "album_shared", "invitation", message, e);
}

bool album_set_member(struct db *db, const struct album *album, const char *username,
                      enum album_role role, struct err *e) {
    struct user member;
    bool was_member = false;
    if (!album_require(album, ALBUM_OWNER, e) || !find_member(db, album, username, &member, e) ||
        !albums_has_member(db, album->key, member.key, &was_member, e) ||
        !albums_set_member(db, album, member.key, role, e)) {
        return false;
    }
    return was_member || welcome_member(db, album, member.key, role, e);
}

bool album_remove_member(struct db *db, const struct album *album, const char *actor_name,
                         const char *username, struct err *e) {
    struct user member;
    bool is_leaving = text_equal_any_case(username, actor_name);
    if (!is_leaving && !album_require(album, ALBUM_OWNER, e)) return false;
    return find_member(db, album, username, &member, e) &&
           albums_remove_member(db, album, member.key, e);
}

bool album_announce_link(struct db *db, const struct album *album, struct err *e) {
    struct user owner;
    if (!users_find(db, album->owner_key, &owner, e)) return false;
    const char *message =
        arena_printf(db_arena(db),
                     "%s made a public link to the album \u201c%s\u201d. Anyone with the link can "
                     "see its photos, including any that you have added.",
                     owner.name, album->title);
    for (int64_t member_key = 0;;) {
        if (!albums_next_member(db, album->key, member_key, &member_key, e)) return false;
        if (!member_key) return true;
        if (!notify_member(db, album, member_key, "album_link_created", "link", message, e))
            return false;
    }
}
