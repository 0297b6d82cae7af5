#include "app/sharing/guests.h"

#include "app/pipeline/transition.h"
#include "app/sharing/links.h"
#include "base/id.h"
#include "store/accounts/notifications.h"
#include "store/photos/photos.h"
#include "store/queue/outbox.h"
#include "store/sharing/albums.h"
#include "store/sharing/guests.h"
#include "store/sharing/shares.h"

#define GUESTS_MAX 10000 /* for each link */

bool guest_check_allowed(const struct share *link, struct err *e) {
    return link->allows_upload || link_refuse(link, MAY_VISIT_LINK, MAY_BE_GUEST, e);
}

bool guest_register(struct db *db, const struct throttle *throttle, const struct share *link,
                    const char *hash, struct guest *guest, const char **secret, struct err *e) {
    if (!*guest->name) return fail(e, ERR_INVALID, "Give your \"name\".");
    if (hash) return guests_save(db, link->key, hash, guest, e);

    int64_t count = 0;
    if (!guests_count(db, link->key, &count, e)) return false;
    if (count >= GUESTS_MAX)
        return fail(e, ERR_CONFLICT, "This link has had %d guests, which is the limit.",
                    GUESTS_MAX);
    *secret = secret_new(db_arena(db), "");
    return throttle_new_guest(throttle, e) &&
           guests_save(db, link->key, secret_hash(db_arena(db), *secret), guest, e);
}

static bool announce(struct db *db, const struct share *link, const struct version *v,
                     struct err *e) {
    int64_t files = 0;
    int64_t senders = 0;
    if (!guests_count_file(db, link->key, v->photo.guest.key, &files, &senders, e)) return false;
    json_t *payload = event_payload(db, v, v->status);
    json_object_update_new(payload, json_pack("{ss ss? sI sI}", "shareId", link->id, "title",
                                              link->title, "totalFiles", (json_int_t)files,
                                              "totalGuests", (json_int_t)senders));
    return outbox_append(db, EVENT_GUEST_UPLOADED, v, payload, e);
}

/* Returns the photo to stack a copy under, or 0. A copy is deleted with its parent, so a photo that
 * is in the trash, failed or blocked will not do. Nor will a companion, which has no tile. */
static int64_t parent_for_copy(const struct version *duplicate) {
    bool has_good_tile = !duplicate->photo.deleted_ms && duplicate->photo.role != ROLE_COMPANION &&
                         duplicate->status != STATUS_FAILED && duplicate->status != STATUS_BLOCKED;
    if (!has_good_tile) return 0;
    return duplicate->photo.parent_key ? duplicate->photo.parent_key : duplicate->photo.key;
}

bool guest_upload_accepted(struct db *db, struct version *v, const struct version *duplicate,
                           struct err *e) {
    struct share link;
    int64_t parent_key = parent_for_copy(duplicate);
    if (!shares_find_of_guest(db, v->photo.guest.key, &link, e)) return false;
    if (parent_key && !photos_stack(db, &v->photo, parent_key, ROLE_COPY, e)) return false;
    if (link.album_key && !albums_add_photo(db, link.album_key, v->photo.key, e)) return false;
    return announce(db, &link, v, e);
}

bool guest_upload_refused(struct db *db, const struct user *owner, const struct share *link,
                          struct err *e) {
    struct arena *a = db_arena(db);
    const char *through =
        link->title ? arena_printf(a, "\u201c%s\u201d", link->title) : "your link";
    const struct notification notification = {
        .event_id = id_new(a),
        .audience = owner->id,
        .kind = "guest_refused",
        .message = arena_printf(a,
                                "A guest could not send a file through %s, because your library "
                                "is full. Delete photos for good, or ask an admin for more room.",
                                through),
        .topic = arena_printf(a, "refusal at %s", link->id),
    };
    bool is_new = false;
    return notifications_insert(db, &notification, &is_new, e);
}
