#include "app/photos/trash.h"

#include <stdlib.h>

#include "app/photos/companions.h"
#include "app/pipeline/transition.h"
#include "store/accounts/audit.h"
#include "store/db/meta.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"
#include "store/queue/changes.h"
#include "store/queue/outbox.h"

static bool announce_deletion(struct db *db, const struct version *current, bool is_permanent,
                              struct err *e) {
    json_t *payload = event_payload(db, current, current->status);
    json_object_set_new(payload, "permanent", json_boolean(is_permanent));
    return outbox_append(db, EVENT_PHOTO_DELETED, current, payload, e);
}

static bool is_unchecked(const struct photo *photo) {
    return photo->pairing == PAIRING_UNCHECKED || photo->pairing == PAIRING_REREAD;
}

/* A stacked photo is unstacked first, or it would have no tile in the trash. */
bool trash_put(struct db *db, struct version *current, struct err *e) {
    struct photo *photo = &current->photo;
    if (photo->deleted_ms) return true;
    if (photo->parent_key && !photos_stack(db, photo, 0, ROLE_NONE, e)) return false;
    if (is_unchecked(photo) && !photos_set_pairing(db, photo, PAIRING_OPEN, e)) return false;
    return changes_note_shown(db, photo->key, e) && photos_set_in_trash(db, photo, true, e) &&
           history_add(db, current->key, "trashed", NULL, e) &&
           announce_deletion(db, current, false, e);
}

bool trash_restore_unpaired(struct db *db, struct version *current, struct err *e) {
    struct photo *photo = &current->photo;
    if (!photo->deleted_ms) return true;
    if (photo->pairing == PAIRING_ORPHANED && !photos_set_pairing(db, photo, PAIRING_OPEN, e))
        return false;
    return photos_set_in_trash(db, photo, false, e) && changes_note_shown(db, photo->key, e) &&
           history_add(db, current->key, "restored", NULL, e) &&
           outbox_append(db, EVENT_PHOTO_RESTORED, current,
                         event_payload(db, current, current->status), e);
}

/* The parent is restored too, because purging it later would take this photo with it. */
bool trash_restore(struct db *db, struct version *current, struct err *e) {
    if (!current->photo.deleted_ms) return true;
    if (current->photo.parent_key) {
        struct photo_view parent;
        if (!photos_find_key(db, current->photo.parent_key, &parent, e) ||
            !trash_restore_unpaired(db, &parent.current, e)) {
            return false;
        }
    }
    return trash_restore_unpaired(db, current, e) && companions_pair_photo(db, current, e);
}

static bool check_not_held(struct db *db, const struct photo *photo, struct err *e) {
    bool is_held = false;
    if (!photos_is_held(db, photo, &is_held, e)) return false;
    if (!is_held) return true;
    return fail(e, ERR_HELD,
                "This photo is under a legal hold, so nothing of it can be deleted "
                "for good until an admin clears the hold.");
}

static bool purge(struct db *db, struct version *current, struct err *e) {
    return announce_deletion(db, current, true, e) &&
           changes_note_shown(db, current->photo.key, e) &&
           audit_add(db, "photo.purge", current->photo.id, NULL, e) &&
           photos_delete(db, &current->photo, e);
}

/* A companion that was paired by its name alone may be unrelated, so it outlives the picture. */
static bool purge_stacked(struct db *db, struct version *v, struct err *e) {
    if (!is_unchecked(&v->photo)) return purge(db, v, e);
    return companion_unstack(db, v, "its picture was purged before the pair had been checked", e);
}

bool trash_purge(struct db *db, struct version *current, struct err *e) {
    if (!check_not_held(db, &current->photo, e)) return false;
    for (int64_t key = 0;;) {
        struct photo_view stacked;
        if (!photos_next_stacked(db, current->photo.key, key, &key, e)) return false;
        if (!key) return purge(db, current, e);
        if (!photos_find_key(db, key, &stacked, e) || !purge_stacked(db, &stacked.current, e))
            return false;
    }
}

bool trash_purge_version(struct db *db, const struct version *current, const struct version *v,
                         struct err *e) {
    if (v->key == current->key) {
        return fail(e, ERR_CONFLICT, "That is the current version. Delete the photo instead.");
    }
    if (status_is_open(v->status) || status_is_processing(v->status)) {
        return fail(e, ERR_CONFLICT, "That version is still %s. Wait for it, or cancel its upload.",
                    status_names[v->status]);
    }
    const char *note = arena_printf(db_arena(db), "version %lld", (long long)v->number);
    return check_not_held(db, &v->photo, e) && versions_delete(db, v, e) &&
           changes_note_photo_privately(db, v->photo.key, e) &&
           history_add(db, current->key, "version removed", note, e) &&
           audit_add(db, "version.purge", v->photo.id, note, e);
}

typedef bool next_fn(struct db *, int64_t argument, int64_t *key, struct err *);

static bool purge_each(struct db *db, next_fn *next, int64_t argument, int64_t most, int64_t *count,
                       struct err *e) {
    for (*count = 0; *count < most; ++*count) {
        int64_t key = 0;
        struct photo_view view;
        if (!next(db, argument, &key, e)) return false;
        if (!key) break;
        if (!photos_find_key(db, key, &view, e) || !trash_purge(db, &view.current, e)) return false;
    }
    return true;
}

bool trash_empty(struct db *db, int64_t owner_key, int64_t most, int64_t *count, struct err *e) {
    return purge_each(db, photos_next_in_trash, owner_key, most, count, e);
}

/* After a backup has been restored, every photo in the trash gets its whole retention time again:
 * its owner may have taken it out of the trash since the backup. `restore` writes restored_ms. */
static bool restart_if_restored(struct db *db, struct err *e) {
    int64_t restored_ms = 0;
    int64_t restarted_for_ms = 0;
    if (!meta_get(db, "restored_ms", &restored_ms, e) ||
        !meta_get(db, "trash_restarted_for_ms", &restarted_for_ms, e)) {
        return false;
    }
    if (restored_ms == restarted_for_ms) return true;
    return photos_restart_trash(db, ANY_OWNER, e) &&
           meta_set(db, "trash_restarted_for_ms", restored_ms, e);
}

bool trash_expire(struct db *db, int64_t retention_ms, int64_t most, int64_t *count,
                  struct err *e) {
    return restart_if_restored(db, e) &&
           purge_each(db, photos_next_overdue, retention_ms, retention_ms ? most : 0, count, e);
}

int64_t trash_purge_time_ms(struct db *db, const struct photo *photo, int64_t retention_ms) {
    if (!photo->deleted_ms || !retention_ms || photo->is_held) return 0;
    int64_t purge_ms = db_now_ms(db) + photo->deleted_running_ms + retention_ms - db_running_ms(db);

    /* The wall clock and the running clock are read a moment apart, so purge_ms varies slightly
     * from call to call. Unless the server was stopped meanwhile, give the fixed time instead. */
    int64_t without_stops_ms = photo->deleted_ms + retention_ms;
    return llabs(purge_ms - without_stops_ms) < SECOND_MS ? without_stops_ms : purge_ms;
}
