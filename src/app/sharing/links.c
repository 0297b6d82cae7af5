#include "app/sharing/links.h"

#include <string.h>

#include "app/accounts/passwords.h"
#include "app/photos/companions.h"
#include "app/sharing/albums.h"
#include "base/id.h"
#include "store/accounts/audit.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"
#include "store/sharing/guests.h"
#include "store/sharing/shares.h"

#define LINKS_MAX 10000
#define DEFAULT_MAX_FILES 1000
#define DEFAULT_MAX_BYTES (10 * GIB)

struct share link_with_defaults(int64_t owner_key) {
    return (struct share){.owner_key = owner_key,
                          .allows_view = true,
                          .allows_download = true,
                          .max_files = DEFAULT_MAX_FILES,
                          .max_bytes = DEFAULT_MAX_BYTES};
}

bool link_check_expiry(struct db *db, int64_t expires_ms, struct err *e) {
    return expires_ms > db_now_ms(db) || fail(e, ERR_INVALID, "\"expiresAt\" is in the past.");
}

bool link_check(struct share *link, const char *password, struct err *e) {
    int targets = (link->album_id != NULL) + (link->photo_id != NULL) + link->is_selection;
    if (password && strlen(password) > PASSWORD_MAX_BYTES)
        return fail(e, ERR_INVALID, "The password may have at most %d bytes.", PASSWORD_MAX_BYTES);
    if (targets > 1) {
        return fail(e, ERR_INVALID, "Give \"albumId\", \"photoId\" or \"photoIds\", not both.");
    }
    if (targets > 0 && !link->album_id && link->allows_upload) {
        return fail(e, ERR_INVALID, "A link to %s takes no uploads. Share an album.",
                    link->photo_id ? "one photo" : "a selection");
    }

    if (targets == 0) link->allows_view = false;
    if (!link->allows_view) link->allows_download = link->allows_location = false;
    return link->allows_view || link->allows_upload ||
           fail(e, ERR_INVALID,
                "A link must show an \"albumId\" or a \"photoId\", or have \"allowUpload\".");
}

static bool take_photo(struct db *db, const struct share *link, const char *id, int64_t *key,
                       struct err *e) {
    struct photo_view view;
    if (!photos_find(db, id, link->owner_key, &view, e) ||
        !companion_unstack_for_use(db, &view.current, e)) {
        return false;
    }
    *key = view.current.photo.key;
    return !view.current.photo.deleted_ms ||
           fail(e, ERR_CONFLICT, "That photo is in the trash. Restore it first.");
}

bool link_add_photo(struct db *db, const struct share *link, const char *photo_id, struct err *e) {
    int64_t key = 0;
    return take_photo(db, link, photo_id, &key, e) && shares_add_photo(db, link->key, key, e);
}

static bool attach_album(struct db *db, struct share *link, struct err *e) {
    struct album album;
    if (!albums_find(db, link->album_id, link->owner_key, &album, e) ||
        !album_require(&album, ALBUM_OWNER, e)) {
        return false;
    }
    link->album_key = album.key;
    return !link->allows_view || album_announce_link(db, &album, e);
}

bool link_create(struct db *db, struct share *link, struct err *e) {
    int64_t count = 0;
    if (link->album_id && !attach_album(db, link, e)) return false;
    if (link->photo_id && !take_photo(db, link, link->photo_id, &link->photo_key, e)) return false;
    if (!shares_count(db, link->owner_key, &count, e)) return false;
    if (count >= LINKS_MAX)
        return fail(e, ERR_CONFLICT, "An account may have %d links. Revoke some.", LINKS_MAX);
    return shares_insert(db, link, e) && audit_add(db, "share.create", link->id, NULL, e) &&
           shares_find(db, link->id, link->owner_key, link, e);
}

/* Members are told when an album's photos become public, as they are of a new link. */
bool link_update(struct db *db, const struct share *before, const struct share *after,
                 struct err *e) {
    struct share link = *after;
    bool was_showing = before->allows_view && !before->has_expired;
    bool is_open = !before->has_expired || before->expires_ms != after->expires_ms;
    if (link.album_id && !was_showing && is_open && !attach_album(db, &link, e)) return false;
    if (!link.allows_upload && !guests_expire_uploads_of_link(db, link.id, e)) return false;
    if (link.title != before->title && !shares_save_title(db, &link, e)) return false;
    return shares_save_terms(db, &link, e) && audit_add(db, "share.change", link.id, NULL, e);
}

/* No guest can finish an open upload now, so it should stop counting against the owner's quota. */
bool link_revoke(struct db *db, const struct share *link, struct err *e) {
    return guests_expire_uploads_of_link(db, link->id, e) &&
           audit_add(db, "share.revoke", link->id, NULL, e) && shares_delete(db, link, e);
}

/* No visitor knows the salt in the password's hash. So they can neither compute this token, nor
 * use one to guess the password offline. */
static const char *unlock_token_of(struct arena *a, const struct share *link) {
    return secret_hash(a, arena_printf(a, "%s %s", link->token, link->password_hash));
}

bool link_find_visitor(struct db *db, const char *token, const char *unlock_token,
                       const char *guest_secret, struct visitor *visitor, struct err *e) {
    struct arena *a = db_arena(db);
    struct share *link = ARENA_NEW(a, struct share);
    if (!shares_find_by_token(db, token, link, e)) return false;
    *visitor = (struct visitor){.viewer.link = link};
    if (link->has_expired) return true;

    visitor->permissions = MAY_OPEN_LINK;
    if (link->password_hash && !secret_equal(unlock_token, unlock_token_of(a, link))) return true;

    visitor->permissions |= MAY_VISIT_LINK;
    if (!users_find(db, link->owner_key, &visitor->link_owner, e)) return false;
    if (!guest_secret || !link->allows_upload) return true;

    const char *hash = secret_hash(a, guest_secret);
    if (!guests_find(db, link->key, hash, &visitor->viewer.guest, e))
        return allow_missing(false, e);
    visitor->permissions |= MAY_BE_GUEST;
    visitor->guest_hash = hash;
    return true;
}

bool link_refuse(const struct share *link, unsigned held, unsigned wanted, struct err *e) {
    if (!link) return fail(e, ERR_NOT_FOUND, NO_SUCH_LINK);
    if (link->has_expired) return fail(e, ERR_GONE, "This link has expired. Ask for a new one.");
    if (!(held & MAY_VISIT_LINK))
        return fail(e, ERR_UNAUTHENTICATED, "This link needs its password.");
    if (wanted == MAY_BE_GUEST && link->allows_upload)
        return fail(e, ERR_UNAUTHENTICATED, "Give your name first, at /guest under this link.");
    return fail(e, ERR_DENIED, "This link does not allow that.");
}

/* This keeps a client that has no try left out of the password pool's queue. It spends no try: when
 * a crowd arrives at once and that queue turns most of them away, they would use up all the tries
 * although they have the right password. */
bool link_unlock_begin(struct throttle *throttle, const struct share *link, struct err *e) {
    if (!throttle_link(throttle, link->id, e)) return false;
    throttle_give_back(throttle);
    return true;
}

bool link_unlock_verify(struct throttle *throttle, const struct share *link, const char *password,
                        const char **unlock_token, struct err *e) {
    if (!throttle_link(throttle, link->id, e)) return false;
    if (!password_matches(link->password_hash, password))
        return fail(e, ERR_UNAUTHENTICATED, "The password is wrong.");
    throttle_give_back(throttle);
    *unlock_token = unlock_token_of(throttle->arena, link);
    return true;
}
