#include "app/trash.h"

#include "app/transition.h"
#include "store/audit.h"
#include "store/history.h"
#include "store/outbox.h"
#include "store/photos.h"

static bool announce_deletion(struct db *db, const struct version *current, bool is_permanent,
                              struct err *e) {
    json_t *payload = event_payload(db, current, current->status);
    json_object_set_new(payload, "permanent", json_boolean(is_permanent));
    return outbox_append(db, EVENT_PHOTO_DELETED, current, payload, e);
}

bool trash_put(struct db *db, struct version *current, struct err *e) {
    return current->photo.deleted_ms || (photos_set_in_trash(db, &current->photo, true, e) &&
                                         history_add(db, current->key, "trashed", NULL, e) &&
                                         announce_deletion(db, current, false, e));
}

bool trash_restore(struct db *db, struct version *current, struct err *e) {
    return !current->photo.deleted_ms || (photos_set_in_trash(db, &current->photo, false, e) &&
                                          history_add(db, current->key, "restored", NULL, e));
}

bool trash_purge(struct db *db, struct version *current, struct err *e) {
    return announce_deletion(db, current, true, e) &&
           audit_add(db, "photo.purge", current->photo.id, NULL, e) &&
           photos_delete(db, &current->photo, e);
}
