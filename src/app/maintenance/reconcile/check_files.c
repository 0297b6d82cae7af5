/* The part of a pass that holds a slice of the versions against their files. */
#include "app/maintenance/lost_files.h"
#include "app/maintenance/reconcile/batch.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/transition.h"
#include "store/maintenance/losses.h"
#include "store/photos/history.h"
#include "store/photos/renditions.h"
#include "store/photos/versions.h"
#include "store/queue/dead_letters.h"

#define VERSIONS_MAX 200
#define HASHED_BYTES_MAX (512 * MIB)

struct surveyed {
    struct version version;
    struct blob thumbnails[VARIANT_COUNT]; /* a NULL key: the row is missing */
    bool has_obsolete_renditions;

    enum blob_state original;
    enum blob_state worst_thumbnail;
};

struct file_check {
    struct surveyed *items;
    size_t count;
    int64_t rehashed_bytes; /* of lost files that may be back */
};

static bool rehashes_originals(const struct batch *batch) {
    return batch->kind == RECONCILE_FSCK || batch->kind == RECONCILE_REPAIR;
}

static bool read_thumbnails(struct db *db, struct surveyed *s, struct err *e) {
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        bool is_served = s->version.status == STATUS_READY;
        if (is_served && !renditions_find(db, &s->version, variant, &s->thumbnails[variant], e) &&
            e->code != ERR_NOT_FOUND) {
            return false;
        }
    }
    return renditions_has_obsolete(db, &s->version, &s->has_obsolete_renditions, e);
}

static bool is_marked_lost(const struct version *v) {
    return v->reason == REASON_PAYLOAD_MISSING && v->storage_key;
}

static bool read_slice(struct db *db, struct batch *batch, struct err *e) {
    struct file_check *file_check = batch->file_check;
    struct version_list list = {.most = VERSIONS_MAX};
    if (!versions_list_after(db, batch->cursor.version_key, &list, e)) return false;

    for (int64_t bytes = 0; file_check->count < list.count && bytes < HASHED_BYTES_MAX;) {
        struct surveyed *s = &file_check->items[file_check->count];
        s->version = list.items[file_check->count++];
        if (rehashes_originals(batch) || is_marked_lost(&s->version))
            bytes += s->version.size_bytes;
        if (!read_thumbnails(db, s, e)) return false;
    }
    bool is_last = file_check->count == list.count && list.count < VERSIONS_MAX;
    if (!is_last) batch->next.version_key = list.items[file_check->count - 1].key;
    batch->versions_seen = (int64_t)file_check->count;
    return true;
}

/* A file that has been put back need not wait until the slices come round to it. */
static bool read_lost(struct db *db, struct batch *batch, struct err *e) {
    struct file_check *file_check = batch->file_check;
    struct version_list list = {.most = VERSIONS_MAX};
    if (!losses_list_after(db, batch->cursor.lost_key, &list, e)) return false;
    for (size_t i = 0; i < list.count; i++)
        file_check->items[file_check->count++].version = list.items[i];
    if (list.count == VERSIONS_MAX) batch->next.lost_key = list.items[list.count - 1].key;
    return true;
}

bool check_files_read(struct db *db, struct batch *batch, struct err *e) {
    batch->file_check = ARENA_NEW(batch->arena, struct file_check);
    batch->file_check->items = ARENA_ARRAY(batch->arena, struct surveyed, 2 * (size_t)VERSIONS_MAX);
    batch->next.version_key = RECONCILE_END;
    if (batch->cursor.version_key != RECONCILE_END && !read_slice(db, batch, e)) return false;
    return batch->kind != RECONCILE_ROUTINE || read_lost(db, batch, e);
}

/* Only its hash shows that a lost file is back. The timer hashes a bounded amount in one pass, and
 * not the same damaged file over and over. */
static enum blob_state examine_lost(struct batch *batch, const struct version *v) {
    struct library *library = batch->library;
    uint64_t fingerprint = blob_fingerprint(library->blobs, v->storage_key);
    _Atomic uint64_t *known = &library->damaged_files[fingerprint % DAMAGED_FILES_REMEMBERED];
    if (batch->kind == RECONCILE_ROUTINE) {
        if (!fingerprint) return BLOB_MISSING;
        if (*known == fingerprint || batch->file_check->rehashed_bytes >= HASHED_BYTES_MAX)
            return BLOB_DAMAGED;
        batch->file_check->rehashed_bytes += v->size_bytes;
    }
    enum blob_state state = blob_examine(library->blobs, blob_of_version(v), 0);
    if (state == BLOB_DAMAGED) *known = fingerprint;
    return state;
}

static enum blob_state examine_original(struct batch *batch, const struct version *v) {
    struct blobs *blobs = batch->library->blobs;
    if (!v->storage_key) return BLOB_INTACT;
    if (is_marked_lost(v)) return examine_lost(batch, v);
    if (v->status == STATUS_UPLOADING) {
        return blob_size(blobs, v->storage_key) >= v->received_bytes || v->received_bytes == 0
                   ? BLOB_INTACT
                   : BLOB_MISSING;
    }
    return blob_examine(blobs, blob_of_version(v), rehashes_originals(batch) ? 0 : INT64_MAX);
}

void check_files_on_disk(struct batch *batch) {
    const struct file_check *file_check = batch->file_check;
    for (struct surveyed *s = file_check->items; s < file_check->items + file_check->count; s++) {
        s->original = examine_original(batch, &s->version);
        batch->suspects_mass_loss |= s->original == BLOB_MISSING && !is_marked_lost(&s->version);
        int64_t trusted_until_ms =
            batch->kind == RECONCILE_ROUTINE ? s->version.photo.updated_ms : 0;
        for (size_t i = 0; s->version.status == STATUS_READY && i < VARIANT_COUNT; i++) {
            enum blob_state state =
                s->thumbnails[i].key
                    ? blob_examine(batch->library->blobs, s->thumbnails[i], trusted_until_ms)
                    : BLOB_MISSING;
            s->worst_thumbnail = LARGER(s->worst_thumbnail, state);
        }
    }
}

static bool repair_original(struct db *db, struct batch *batch, struct version *v,
                            enum blob_state state, struct err *e) {
    const char *kind = arena_printf(batch->arena, "original_%s", blob_state_names[state]);
    if (state == BLOB_UNREADABLE) {
        return reconcile_note(batch, kind, v->photo.id, false,
                              "check the disk and the file's permissions");
    }
    bool is_back =
        state == BLOB_MISSING && blob_size(batch->library->blobs, v->storage_key) == v->size_bytes;
    if (is_back) return true;
    if (v->status == STATUS_TRANSFERRED &&
        batch->kind == RECONCILE_ACCEPT_LOSS) { /* as its commit would */
        return transition(db, v, MOVE_REJECT, REASON_CHECKSUM_MISMATCH, "the stored file is lost",
                          e) &&
               reconcile_note(batch, kind, v->photo.id, false,
                              "rejected; the client must send it again");
    }
    if (v->status == STATUS_UPLOADING) {
        v->received_bytes = 0;
        return (!reconcile_may_repair(batch) ||
                (versions_save(db, v, v->status, e) &&
                 history_add(db, v->key, "bytes lost", "back to offset 0", e))) &&
               reconcile_note(batch, "partial_upload_lost", v->photo.id,
                              reconcile_may_repair(batch),
                              "the client must send it from the start");
    }

    bool marks = lost_file_can_be_marked(v) && reconcile_may_repair(batch);
    if (!marks && batch->kind == RECONCILE_ROUTINE)
        return true; /* or it would be logged for ever */
    return (!marks || (lost_file_mark(db, v, state, e) && reconcile_count(db, kind, e))) &&
           reconcile_note(batch, kind, v->photo.id, false,
                          arena_printf(batch->arena, "%supload the same file again, or put %s back",
                                       marks ? "marked payload_missing; " : "", v->storage_key));
}

/* fsck stays silent, since the file is as it should be, and the timer will see it too. */
static bool recover(struct db *db, struct batch *batch, struct version *v, struct err *e) {
    if (!reconcile_may_repair(batch)) return true;
    batch->has_more_due |= batch->kind == RECONCILE_ROUTINE;
    return lost_file_recover(db, v, e) &&
           reconcile_note(batch, "original_back", v->photo.id, true, "no longer payload_missing");
}

static bool repair_thumbnails(struct db *db, struct batch *batch, struct version *v,
                              enum blob_state state, struct err *e) {
    const char *kind = arena_printf(batch->arena, "thumbnail_%s", blob_state_names[state]);
    struct inbox_row open;
    struct inbox_row dead;
    const char *letter = NULL;
    if (!allow_missing(inbox_find_open(db, v->key, &open, e), e) ||
        !allow_missing(inbox_find_dead(db, v->key, &dead, e), e) ||
        !allow_missing(dead_letters_find_of_version(db, v->key, &letter, e), e)) {
        return false;
    }
    if (open.key || (dead.key && batch->kind == RECONCILE_ROUTINE)) return true;
    if (letter) {
        return reconcile_note(
            batch, kind, v->photo.id, false,
            arena_printf(batch->arena, "its render gave up; `dlq replay %s`", letter));
    }
    if (!reconcile_may_repair(batch)) {
        return reconcile_note(batch, kind, v->photo.id, false, "`fsck --repair` rebuilds it");
    }
    return history_add(db, v->key, "thumbnail lost", blob_state_names[state], e) &&
           queue_withdraw(db, v, e) && queue_resume(db, v, e) &&
           reconcile_note(batch, kind, v->photo.id, true, "queued for a rebuild");
}

/* Whether the version is still as it was read, so that what was found of its files counts. */
static bool is_unchanged(const struct version *was, const struct version *is) {
    return was->status == is->status && was->reason == is->reason &&
           text_equal(was->storage_key, is->storage_key) && was->revision == is->revision &&
           was->received_bytes == is->received_bytes &&
           was->photo.updated_ms == is->photo.updated_ms;
}

static bool repair(struct db *db, struct batch *batch, const struct surveyed *s, struct err *e) {
    struct version v;
    if (!versions_find(db, s->version.key, &v, e)) return e->code == ERR_NOT_FOUND;
    if (!is_unchanged(&s->version, &v)) return true;
    db_follow(db, v.correlation_id);

    if (s->has_obsolete_renditions) {
        if (reconcile_may_repair(batch) && !renditions_drop_obsolete(db, &v, e)) return false;
        reconcile_note(batch, "renditions_obsolete", v.photo.id, reconcile_may_repair(batch),
                       reconcile_may_repair(batch) ? "removed" : "`fsck --repair` removes them");
    }
    if (s->original != BLOB_INTACT) {
        bool is_being_written =
            v.status == STATUS_UPLOADING && reconcile_is_in_use(batch, v.upload_id);
        return is_being_written || repair_original(db, batch, &v, s->original, e);
    }
    if (is_marked_lost(&v)) return recover(db, batch, &v, e);
    return s->worst_thumbnail == BLOB_INTACT ||
           repair_thumbnails(db, batch, &v, s->worst_thumbnail, e);
}

bool check_files_write(struct db *db, struct batch *batch, struct err *e) {
    const struct file_check *file_check = batch->file_check;
    for (const struct surveyed *s = file_check->items; s < file_check->items + file_check->count;
         s++) {
        bool is_valid = s->original == BLOB_INTACT && s->worst_thumbnail == BLOB_INTACT &&
                        !s->has_obsolete_renditions && !is_marked_lost(&s->version);
        if (!is_valid && !repair(db, batch, s, e)) return false;
    }
    return true;
}
