#include "app/ingest/uploads.h"

#include "app/ingest/quota.h"
#include "app/pipeline/transition.h"
#include "base/id.h"
#include "blob/blobs.h"
#include "store/accounts/audit.h"
#include "store/maintenance/counters.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"
#include "store/queue/outbox.h"

#define VERSIONS_MAX 1000

struct version upload_new(struct arena *a, const struct user *owner, const char *source,
                          const struct cause *cause) {
    const char *id = id_new(a);
    return (struct version){
        .photo = {.owner_key = owner->key, .owner_id = owner->id},
        .upload_id = id,
        .status = STATUS_UPLOADING,
        .source = source,
        .filename = "upload",
        .file_time_ms = TIME_UNKNOWN,
        .correlation_id = cause->correlation_id,
        .storage_key = blob_key_of_upload(a, id),
    };
}

bool upload_place(struct db *db, struct version *v, const char *replaces, struct err *e) {
    if (!quota_check(db, v, e)) return false;
    if (!replaces) return true;
    if (version_is_guests(v)) return fail(e, ERR_DENIED, "A guest cannot replace a photo.");

    struct photo_view view;
    if (!photos_find(db, replaces, v->photo.owner_key, &view, e)) return false;
    enum status status = view.current.status;
    if (status_is_open(status) || status_is_final(status)) {
        return fail(e, ERR_CONFLICT, "That photo is %s, so it has no original to replace.",
                    status_names[status]);
    }
    struct version last;
    if (versions_find_numbered(db, view.current.photo.key, VERSIONS_MAX, &last, e)) {
        return fail(e, ERR_CONFLICT,
                    "That photo has had %d versions, which is the limit. Upload a new photo.",
                    VERSIONS_MAX);
    }
    if (e->code != ERR_NOT_FOUND) return false;
    v->photo = view.current.photo;
    v->number = v->photo.current_number + 1; /* at least; it is settled when `v` is stored */
    return !v->photo.deleted_ms ||
           fail(e, ERR_CONFLICT, "That photo is in the trash. Restore it first.");
}

bool upload_reserve(struct db *db, struct version *v, const char *replaces, struct err *e) {
    const char *note = arena_printf(db_arena(db), "%lld bytes%s%s through %s",
                                    (long long)v->size_bytes, v->declared_type ? " of " : "",
                                    v->declared_type ? v->declared_type : "", v->source);
    return upload_place(db, v, replaces, e) && versions_insert(db, v, e) &&
           history_add(db, v->key, "reserved", note, e);
}

bool upload_record_bytes(struct db *db, struct version *v, struct blob stored, struct err *e) {
    if (stored.size_bytes > v->received_bytes && !quota_check_remainder(db, v, e)) return false;
    v->received_bytes = stored.size_bytes;
    v->active_steady_ms = db_steady_ms(db);
    v->sha256 = stored.sha256;
    if (!stored.sha256) return versions_save(db, v, STATUS_UPLOADING, e);
    const char *note = arena_printf(db_arena(db), "%lld bytes", (long long)stored.size_bytes);
    return transition(db, v, MOVE_TRANSFER, REASON_NONE, note, e);
}

bool upload_cancel(struct db *db, struct version *v, struct err *e) {
    if (v->status == STATUS_CANCELLED || v->status == STATUS_EXPIRED) return true;
    if (!status_is_open(v->status)) {
        return fail(e, ERR_CONFLICT, "This upload has ended, and is %s. Delete the photo instead.",
                    status_names[v->status]);
    }
    return transition(db, v, MOVE_CANCEL, REASON_NONE, NULL, e);
}

bool upload_terminate(struct db *db, struct version *v, struct err *e) {
    if (status_is_open(v->status)) return upload_cancel(db, v, e);
    v->active_steady_ms = 0;
    return versions_save(db, v, v->status, e);
}

/* Leaves *objection NULL if the key names an upload that a signal can be about. */
static bool find_subject(struct db *db, const char *storage_key, struct version *v,
                         const char **reason, struct err *e) {
    const char *upload_id = text_after(storage_key, "quarantine/");
    if (!id_is_valid(upload_id)) {
        *reason = "the key is not of the form quarantine/UPLOAD_ID";
    } else if (!versions_find_upload(db, upload_id, ANY_OWNER, v, e)) {
        *reason = "no upload has this key";
        return e->code == ERR_NOT_FOUND;
    } else if (v->status == STATUS_EXPIRED || v->status == STATUS_CANCELLED) {
        *reason = arena_printf(db_arena(db), "the upload is %s", status_names[v->status]);
    }
    return true;
}

bool upload_signal(struct db *db, const char *signal_id, const char *storage_key, struct err *e) {
    struct arena *arena = db_arena(db);
    struct version v = {0};
    const char *reason = NULL;
    if (!find_subject(db, storage_key, &v, &reason, e)) return false;
    if (reason) return audit_add(db, "signal.refused", storage_key, reason, e);

    /* The upload is part of every id, so no outsider's choice can shadow another event. */
    const char *event_id = arena_printf(arena, "created-%s%s%s", v.upload_id, signal_id ? "-" : "",
                                        signal_id ? signal_id : "");
    bool is_repeat = false;
    return outbox_has(db, event_id, &is_repeat, e) &&
           (is_repeat ? counter_increment(db, "events_duplicate_total", "type=\"ObjectCreated\"", e)
                      : (history_add(db, v.key, "signalled", signal_id, e) &&
                         outbox_append_as(db, event_id, EVENT_OBJECT_CREATED, &v,
                                          event_payload(db, &v, v.status), e)));
}
