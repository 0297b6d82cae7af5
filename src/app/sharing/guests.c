#include "app/sharing/guests.h"

#include "app/pipeline/transition.h"
#include "store/photos/photos.h"
#include "store/queue/outbox.h"
#include "store/sharing/albums.h"
#include "store/sharing/guests.h"
#include "store/sharing/shares.h"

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

/* A copy goes when its parent does, so it is never put under one that is on its way out, nor under
 * a companion, which has no tile. */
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
    return shares_find_of_guest(db, v->photo.guest.key, &link, e) &&
           (!parent_key || photos_stack(db, &v->photo, parent_key, ROLE_COPY, e)) &&
           (!link.album_key || albums_add_photo(db, link.album_key, v->photo.key, e)) &&
           announce(db, &link, v, e);
}
