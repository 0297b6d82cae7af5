#include "app/ingest/uploads.h"

#include "app/ingest/quota.h"
#include "app/pipeline/transition.h"
#include "app/sharing/access.h"
#include "base/id.h"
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

void upload_refuse_size(const struct settings *settings, struct err *e) {
    err_set(e, ERR_TOO_LARGE, "The file is larger than the limit of %s (max_upload).",
            text_of_size(settings->max_upload_bytes).text);
}

bool upload_check_size(const struct settings *settings, int64_t size_bytes, struct err *e) {
    if (size_bytes <= settings->max_upload_bytes) return true;
    upload_refuse_size(settings, e);
    return false;
}

static bool check_open_count(struct db *db, const struct settings *settings,
                             const struct version *v, struct err *e) {
    int64_t guest_key = version_is_from_guest(v) ? v->photo.guest.key : 0;
    int64_t count = 0;
    if (!versions_count_open(db, v->photo.owner_key, guest_key, &count, e)) return false;
    return count < settings->max_open_uploads ||
           fail(e, ERR_TOO_MANY_UPLOADS,
                "You have %lld unfinished uploads, which is the limit (max_open_uploads). "
                "Finish or cancel some; idle ones expire by themselves.",
                (long long)count);
}

/* Makes `v` the next version of the photo `replaces`, unless that is NULL. */
static bool attach_to_photo(struct db *db, struct version *v, const char *replaces, struct err *e) {
    if (!replaces) return true;
    if (version_is_from_guest(v)) return fail(e, ERR_DENIED, "A guest cannot replace a photo.");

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
    v->number = v->photo.current_number + 1; /* provisional: versions_insert sets the real number */
    return !v->photo.deleted_ms ||
           fail(e, ERR_CONFLICT, "That photo is in the trash. Restore it first.");
}

bool upload_check_reservation(struct db *db, struct blobs *blobs, const struct settings *settings,
                              struct version *v, const char *replaces, struct err *e) {
    return upload_check_size(settings, v->size_bytes, e) && check_open_count(db, settings, v, e) &&
           quota_check(db, v, e) && attach_to_photo(db, v, replaces, e) &&
           blobs_check_space(blobs, v->size_bytes, e);
}

/* A guest's copy is stacked under the owner's photo because their bytes are equal. Once it is being
 * replaced, that is no longer so, and it becomes a photo of its own. */
bool upload_insert(struct db *db, struct version *v, struct err *e) {
    if (!versions_insert(db, v, e)) return false;
    if (v->number == 1 || v->photo.role != ROLE_COPY) return true;
    return photos_stack(db, &v->photo, 0, ROLE_NONE, e);
}

bool upload_reserve(struct db *db, const struct settings *settings, struct version *v,
                    const char *replaces, struct err *e) {
    const char *note = arena_printf(db_arena(db), "%lld bytes%s%s through %s",
                                    (long long)v->size_bytes, v->declared_type ? " of " : "",
                                    v->declared_type ? v->declared_type : "", v->source);
    return check_open_count(db, settings, v, e) && quota_check(db, v, e) &&
           attach_to_photo(db, v, replaces, e) && upload_insert(db, v, e) &&
           history_add(db, v->key, "reserved", note, e);
}

bool upload_find(struct db *db, const struct viewer *viewer, int64_t owner_key,
                 const char *upload_id, struct version *v, struct err *e) {
    if (!versions_find_upload(db, upload_id, owner_key, v, e)) return false;
    return !viewer->link || access_is_sender(viewer, v) || fail(e, ERR_NOT_FOUND, NO_SUCH_UPLOAD);
}

bool upload_check_not_abandoned(const struct version *v, struct err *e) {
    return !upload_is_abandoned(v) ||
           fail(e, ERR_GONE, "This upload is %s. Create a new one.", status_names[v->status]);
}

bool upload_check_live(struct db *db, const struct settings *settings, const struct version *v,
                       struct err *e) {
    if (!upload_check_not_abandoned(v, e)) return false;
    return db_steady_ms(db) < v->active_steady_ms + settings->upload_expiry_ms ||
           fail(e, ERR_GONE, "This upload has expired. Create a new one.");
}

bool upload_check_resumable(struct blobs *blobs, const struct version *v, struct err *e) {
    if (v->status != STATUS_UPLOADING || v->received_bytes == 0) return true;
    return blob_size(blobs, v->storage_key) >= v->received_bytes ||
           fail(e, ERR_GONE, "The bytes received so far are lost. Create a new upload.");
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
    if (upload_is_abandoned(v)) return true;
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

/* Finds the upload that a signal's key names. If there is no live one, *reason says why. */
static bool find_subject(struct db *db, const char *storage_key, struct version *v,
                         const char **reason, struct err *e) {
    const char *upload_id = text_after(storage_key, "quarantine/");
    if (!id_is_valid(upload_id)) {
        *reason = "the key is not of the form quarantine/UPLOAD_ID";
    } else if (!versions_find_upload(db, upload_id, ANY_OWNER, v, e)) {
        *reason = "no upload has this key";
        return e->code == ERR_NOT_FOUND;
    } else if (upload_is_abandoned(v)) {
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

    /* The event's id always includes the upload's, so that an id chosen by an outside sender cannot
     * make another upload's signal look like a repeat. */
    const char *event_id = arena_printf(arena, "created-%s%s%s", v.upload_id, signal_id ? "-" : "",
                                        signal_id ? signal_id : "");
    bool is_repeat = false;
    if (!outbox_has(db, event_id, &is_repeat, e)) return false;
    if (is_repeat)
        return counter_increment(db, "events_duplicate_total", "type=\"ObjectCreated\"", e);
    return history_add(db, v.key, "signalled", signal_id, e) &&
           outbox_append_as(db, event_id, EVENT_OBJECT_CREATED, &v, event_payload(db, &v, v.status),
                            e);
}
