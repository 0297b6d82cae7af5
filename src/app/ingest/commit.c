#include "app/ingest/commit.h"

#include "app/ingest/quota.h"
#include "app/ingest/uploads.h"
#include "app/photos/sidecars.h"
#include "app/photos/trash.h"
#include "app/pipeline/dead_letters.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/transition.h"
#include "app/sharing/guests.h"
#include "store/maintenance/counters.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"
#include "store/sharing/guests.h"

/* A replacement is never a duplicate. */
static bool find_duplicate(struct db *db, const struct commit *c, struct version *duplicate,
                           struct err *e) {
    *duplicate = (struct version){0};
    if (c->upload.number > 1) return true;
    if (c->needs_same_name)
        return allow_missing(versions_find_same_name(db, &c->upload, duplicate, e), e);
    return allow_missing(versions_find_duplicate(db, &c->upload, duplicate, e), e);
}

/* A guest's upload merges only with one of their own that they can still see. */
static bool may_merge(const struct version *upload, const struct version *duplicate) {
    return duplicate->key && (!version_is_from_guest(upload) ||
                              (version_is_from_guest(duplicate) && !duplicate->photo.deleted_ms &&
                               duplicate->photo.guest.key == upload->photo.guest.key));
}

bool commit_read(struct db *db, struct commit *c, struct err *e) {
    if (!find_duplicate(db, c, &c->duplicate, e)) return false;
    if (!may_merge(&c->upload, &c->duplicate)) c->duplicate = (struct version){0};
    return true;
}

/* A file that cannot be read is tried twice, because a repair sends the photo through the whole
 * pipeline again, and one failed read may be transient. */
static bool is_intact(struct blobs *blobs, const struct version *duplicate) {
    enum blob_state state = blob_examine(blobs, blob_of_version(duplicate), 0);
    if (state == BLOB_UNREADABLE) state = blob_examine(blobs, blob_of_version(duplicate), 0);
    return state == BLOB_INTACT;
}

bool commit_check(struct blobs *blobs, struct commit *c, struct err *e) {
    if (c->duplicate.key) c->is_duplicate_intact = is_intact(blobs, &c->duplicate);
    if (c->rehashes) c->stored = blob_examine(blobs, blob_of_version(&c->upload), 0);
    /* If the storage folders are unmounted, fail instead of taking the files for missing. */
    if (!blobs_check_areas(blobs, e)) return false;
    return c->stored != BLOB_UNREADABLE || fail(e, ERR_IO, "the uploaded file cannot be read");
}

static bool accept(struct db *db, struct version *v, struct err *e) {
    if (!v->key) {
        const char *note = arena_printf(db_arena(db), "%lld bytes through %s",
                                        (long long)v->size_bytes, v->source);
        bool ok = quota_check(db, v, e) && upload_insert(db, v, e) &&
                  history_add(db, v->key, "transferred", note, e);
        if (!ok) return false;
    }
    const char *hash = arena_printf(db_arena(db), "SHA-256 %s", v->sha256);
    return transition(db, v, MOVE_COMMIT, REASON_NONE, hash, e) && queue_resume(db, v, e);
}

/* Gives the stored duplicate the new upload's file, which is then scanned like any upload. */
static bool repair(struct db *db, struct version *duplicate, const char *storage_key,
                   struct err *e) {
    const char *note = "found when the same bytes were uploaded again";
    if (!queue_withdraw(db, duplicate, consumers_that_gate_ready(), e)) return false;
    if (duplicate->status != STATUS_FAILED &&
        !transition(db, duplicate, MOVE_FAIL, REASON_PAYLOAD_MISSING, note, e)) {
        return false;
    }
    duplicate->storage_key = storage_key;
    return history_add(db, duplicate->key, "repaired", "with the new upload's bytes", e) &&
           version_retry(db, duplicate, e);
}

/* The result of commit_check counts only if it examined this duplicate, at this storage key. */
static bool needs_repair(const struct commit *c, const struct version *duplicate) {
    return duplicate->key == c->duplicate.key &&
           text_equal(duplicate->storage_key, c->duplicate.storage_key) &&
           !c->is_duplicate_intact && duplicate->status != STATUS_BLOCKED;
}

/* Uploading a photo again takes it out of the trash, repairs its file, and retries it if it has
 * failed. A guest's upload retries nothing: retries are not charged to the link, so a guest could
 * repeat them without limit. */
static bool revive(struct db *db, struct commit *c, struct version *duplicate, struct err *e) {
    c->was_restored = duplicate->photo.deleted_ms != 0;
    c->was_repaired = needs_repair(c, duplicate);
    if (c->was_restored && !trash_restore(db, duplicate, e)) return false;
    if (c->was_repaired && !repair(db, duplicate, c->upload.storage_key, e)) return false;
    if (!sidecar_note_resent(db, duplicate, e)) return false;
    bool should_retry = duplicate->status == STATUS_FAILED && !version_is_from_guest(&c->upload);
    return !should_retry || version_retry(db, duplicate, e);
}

static bool drop(struct db *db, struct version *upload, const char *note, struct err *e) {
    if (!counter_increment(db, "uploads_duplicate_total", "", e)) return false;
    if (upload->key) return transition(db, upload, MOVE_DUPLICATE, REASON_NONE, note, e);
    if (!tombstones_insert(db, upload->storage_key, upload->sha256, e)) return false;
    return !version_is_from_guest(upload) || guests_count_spared(db, upload->photo.guest.key, e);
}

static bool merge_into(struct db *db, struct commit *c, struct version *duplicate, struct err *e) {
    c->was_deleted = c->is_unattended && duplicate->photo.deleted_ms;
    c->upload.duplicate_of = duplicate->photo.id;
    if (!c->was_deleted && !revive(db, c, duplicate, e)) return false;
    return drop(db, &c->upload, arena_printf(db_arena(db), "of photo %s", duplicate->photo.id), e);
}

static const char *reason_to_reject(struct db *db, const struct commit *c) {
    const struct version *v = &c->upload;
    if (c->stored != BLOB_INTACT) {
        return arena_printf(db_arena(db), "the stored file is %s", blob_state_names[c->stored]);
    }
    const char *claims[] = {v->declared_sha256, c->claimed_sha256};
    for (size_t i = 0; i < COUNT(claims); i++) {
        if (claims[i] && !text_equal(claims[i], v->sha256)) {
            return arena_printf(db_arena(db), "its SHA-256 is %s, not %s", v->sha256, claims[i]);
        }
    }
    return NULL;
}

bool commit_write(struct db *db, struct commit *c, struct err *e) {
    struct version *upload = &c->upload;
    if (upload->key && !versions_find(db, upload->key, upload, e)) {
        c->was_committed_before = true; /* and deleted since */
        return e->code == ERR_NOT_FOUND;
    }
    c->was_committed_before = upload->status != STATUS_TRANSFERRED;
    if (c->was_committed_before) return true;

    const char *reason = reason_to_reject(db, c);
    if (reason) return transition(db, upload, MOVE_REJECT, REASON_CHECKSUM_MISMATCH, reason, e);

    if (c->is_distinct) return accept(db, upload, e);

    struct version duplicate;
    if (!find_duplicate(db, c, &duplicate, e)) return false;
    if (may_merge(upload, &duplicate)) return merge_into(db, c, &duplicate, e);
    if (c->is_unattended &&
        !photos_was_deleted(db, upload->photo.owner_key, upload->sha256, &c->was_deleted, e)) {
        return false;
    }
    if (c->was_deleted) return drop(db, upload, "of a photo that was deleted", e);
    if (!accept(db, upload, e)) return false;
    return !version_is_from_guest(upload) || guest_upload_accepted(db, upload, &duplicate, e);
}
