/* The check that takes a slice of the versions, and looks whether their originals and thumbnails
 * are there and whole. It marks lost originals, unmarks those that are back, and has thumbnails
 * rebuilt. */
#include "app/maintenance/lost_files.h"
#include "app/maintenance/reconcile/batch.h"
#include "app/photos/playback.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/transition.h"
#include "store/maintenance/losses.h"
#include "store/photos/derived_files.h"
#include "store/photos/history.h"
#include "store/photos/versions.h"
#include "store/queue/dead_letters.h"

#define VERSIONS_MAX 200
#define HASHED_BYTES_MAX (512 * MIB)

struct examined {
    struct version version;
    struct blob thumbnails[VARIANT_COUNT]; /* a NULL key: the row is missing */
    bool has_obsolete_thumbnails;
    struct blob playback_copy; /* a NULL key: there is none */

    enum blob_state original;
    enum blob_state worst_thumbnail;
    enum blob_state playback_state;
};

struct file_check {
    struct examined *items;
    size_t count;
    int64_t rehashed_bytes; /* of lost files that may be back */
};

static bool rehashes_originals(const struct batch *batch) {
    return batch->kind == RECONCILE_FSCK || batch->kind == RECONCILE_REPAIR;
}

static bool read_thumbnails(struct db *db, struct examined *s, struct err *e) {
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        struct recipe recipe = thumbnail_recipe(variant, s->version.revision);
        if (s->version.status == STATUS_READY &&
            !allow_missing(derived_files_find(db, &s->version, recipe, &s->thumbnails[variant], e),
                           e)) {
            return false;
        }
    }
    if (!allow_missing(derived_files_find(db, &s->version, playback_recipe(), &s->playback_copy, e),
                       e))
        return false;
    return thumbnails_has_obsolete(db, &s->version, &s->has_obsolete_thumbnails, e);
}

static bool is_marked_lost(const struct version *v) {
    return v->reason == REASON_PAYLOAD_MISSING && v->storage_key;
}

static bool read_slice(struct db *db, struct batch *batch, struct file_check *check,
                       struct err *e) {
    struct version_list list = {.most = VERSIONS_MAX};
    if (!versions_list_after(db, batch->cursor.version_key, &list, e)) return false;

    for (int64_t bytes = 0; check->count < list.count && bytes < HASHED_BYTES_MAX;) {
        struct examined *s = &check->items[check->count];
        s->version = list.items[check->count++];
        if (rehashes_originals(batch) || is_marked_lost(&s->version))
            bytes += s->version.size_bytes;
        if (!read_thumbnails(db, s, e)) return false;
        if (rehashes_originals(batch)) bytes += s->playback_copy.size_bytes;
    }
    bool is_last = check->count == list.count && list.count < VERSIONS_MAX;
    if (!is_last) batch->next.version_key = list.items[check->count - 1].key;
    batch->versions_seen = (int64_t)check->count;
    return true;
}

/* Versions that are marked as lost are looked at in every routine batch, so that a file that has
 * been put back is noticed soon. */
static bool read_lost(struct db *db, struct batch *batch, struct file_check *check, struct err *e) {
    struct version_list list = {.most = VERSIONS_MAX};
    if (!losses_list_after(db, batch->cursor.lost_key, &list, e)) return false;
    for (size_t i = 0; i < list.count; i++) check->items[check->count++].version = list.items[i];
    if (list.count == VERSIONS_MAX) batch->next.lost_key = list.items[list.count - 1].key;
    return true;
}

static bool read_rows(struct db *db, struct batch *batch, void *state, struct err *e) {
    struct file_check *check = state;
    check->items = ARENA_ARRAY(batch->arena, struct examined, 2 * (size_t)VERSIONS_MAX);
    batch->next.version_key = RECONCILE_END;
    if (batch->cursor.version_key != RECONCILE_END && !read_slice(db, batch, check, e))
        return false;
    return batch->kind == RECONCILE_ROUTINE ? read_lost(db, batch, check, e) : true;
}

/* Only its hash shows that a lost file is back. A routine batch hashes a bounded amount, and
 * skips a file that was damaged and has not changed since. */
static enum blob_state examine_lost(struct batch *batch, struct file_check *check,
                                    const struct version *v) {
    struct library *library = batch->library;
    uint64_t fingerprint = blob_fingerprint(library->blobs, v->storage_key);
    _Atomic uint64_t *known = &library->damaged_files[fingerprint % DAMAGED_FILES_REMEMBERED];
    if (batch->kind == RECONCILE_ROUTINE) {
        if (!fingerprint) return BLOB_MISSING;
        if (*known == fingerprint || check->rehashed_bytes >= HASHED_BYTES_MAX) return BLOB_DAMAGED;
        check->rehashed_bytes += v->size_bytes;
    }
    enum blob_state state = blob_examine(library->blobs, blob_of_version(v), 0);
    if (state == BLOB_DAMAGED) *known = fingerprint;
    return state;
}

static enum blob_state examine_original(struct batch *batch, struct file_check *check,
                                        const struct version *v) {
    struct blobs *blobs = batch->library->blobs;
    if (!v->storage_key) return BLOB_INTACT;
    if (is_marked_lost(v)) return examine_lost(batch, check, v);
    if (v->status == STATUS_UPLOADING) {
        return blob_size(blobs, v->storage_key) >= v->received_bytes || v->received_bytes == 0
                   ? BLOB_INTACT
                   : BLOB_MISSING;
    }
    return blob_examine(blobs, blob_of_version(v), rehashes_originals(batch) ? 0 : INT64_MAX);
}

static void examine_files(struct batch *batch, void *state) {
    struct file_check *check = state;
    for (struct examined *s = check->items; s < check->items + check->count; s++) {
        s->original = examine_original(batch, check, &s->version);
        batch->suspects_mass_loss |= s->original == BLOB_MISSING && !is_marked_lost(&s->version);
        int64_t trusted_until_ms =
            batch->kind == RECONCILE_ROUTINE ? s->version.photo.updated_ms : 0;
        for (size_t i = 0; s->version.status == STATUS_READY && i < VARIANT_COUNT; i++) {
            enum blob_state found =
                s->thumbnails[i].key
                    ? blob_examine(batch->library->blobs, s->thumbnails[i], trusted_until_ms)
                    : BLOB_MISSING;
            s->worst_thumbnail = LARGER(s->worst_thumbnail, found);
        }
        if (s->playback_copy.key) {
            s->playback_state = blob_examine(batch->library->blobs, s->playback_copy,
                                             rehashes_originals(batch) ? 0 : INT64_MAX);
        }
    }
}

static bool repair_original(struct db *db, struct batch *batch, struct version *v,
                            enum blob_state state, struct err *e) {
    const char *kind = arena_printf(batch->arena, "original_%s", blob_state_names[state]);
    if (state == BLOB_UNREADABLE) {
        return batch_note_version(batch, kind, v, false,
                                  "check the disk and the file's permissions");
    }
    bool is_back =
        state == BLOB_MISSING && blob_size(batch->library->blobs, v->storage_key) == v->size_bytes;
    if (is_back) return true;
    if (v->status == STATUS_TRANSFERRED &&
        batch->kind == RECONCILE_ACCEPT_LOSS) { /* as its commit would do */
        return transition(db, v, MOVE_REJECT, REASON_CHECKSUM_MISMATCH, "the stored file is lost",
                          e) &&
               batch_note_version(batch, kind, v, false, "rejected; the client must send it again");
    }
    if (v->status == STATUS_UPLOADING) {
        v->received_bytes = 0;
        if (batch_may_repair(batch) &&
            !(versions_save(db, v, v->status, e) &&
              history_add(db, v->key, "bytes lost", "back to offset 0", e)))
            return false;
        return batch_note_version(batch, "partial_upload_lost", v, batch_may_repair(batch),
                                  "the client must send it from the start");
    }

    bool marks = lost_file_can_be_marked(v) && batch_may_repair(batch);
    if (!marks && batch->kind == RECONCILE_ROUTINE)
        return true; /* the same finding would be logged in every round */
    if (marks && !(lost_file_mark(db, v, state, e) && batch_count(db, kind, e))) return false;
    return batch_note_version(
        batch, kind, v, false,
        arena_printf(batch->arena, "%supload the same file again, or put %s back",
                     marks ? "marked payload_missing; " : "", v->storage_key));
}

/* A lost file is back. A plain fsck reports nothing, since the file is as it should be, and the
 * next routine batch will take the mark off. */
static bool recover(struct db *db, struct batch *batch, struct version *v, struct err *e) {
    if (!batch_may_repair(batch)) return true;
    batch->has_more_due |= batch->kind == RECONCILE_ROUTINE;
    return lost_file_recover(db, v, e) &&
           batch_note_version(batch, "original_back", v, true, "no longer payload_missing");
}

static bool repair_thumbnails(struct db *db, struct batch *batch, struct version *v,
                              enum blob_state state, struct err *e) {
    const char *kind = arena_printf(batch->arena, "thumbnail_%s", blob_state_names[state]);
    struct inbox_row open;
    struct inbox_row dead;
    const char *letter = NULL;
    if (!allow_missing(inbox_find_open(db, v->key, CONSUMER_BIT(CONSUMER_RENDER), &open, e), e) ||
        !allow_missing(inbox_find_dead(db, v->key, CONSUMER_BIT(CONSUMER_RENDER), &dead, e), e) ||
        !allow_missing(dead_letters_find_of_job(db, dead.key, &letter, e), e)) {
        return false;
    }
    if (open.key || (dead.key && batch->kind == RECONCILE_ROUTINE)) return true;
    if (letter) {
        return batch_note_version(
            batch, kind, v, false,
            arena_printf(batch->arena, "its render gave up; `dlq replay %s`", letter));
    }
    if (!batch_may_repair(batch)) {
        return batch_note_version(batch, kind, v, false, "`fsck --repair` rebuilds it");
    }
    return history_add(db, v->key, "thumbnail lost", blob_state_names[state], e) &&
           queue_restart(db, v, e) &&
           batch_note_version(batch, kind, v, true, "queued for a rebuild");
}

static bool repair_playback_copy(struct db *db, struct batch *batch, const struct version *v,
                                 enum blob_state state, struct err *e) {
    const char *kind = arena_printf(batch->arena, "playback_copy_%s", blob_state_names[state]);
    bool repairs = batch_may_repair(batch);
    if (repairs && !playback_forget_copy(db, batch->library->settings, v, e)) return false;
    return batch_note(batch, kind, v->photo.id, repairs,
                      repairs ? "it will be made again" : "`fsck --repair` has it made again");
}

/* Whether the version is still as it was read, so that what was found of its files counts. */
static bool is_unchanged(const struct version *was, const struct version *is) {
    return was->status == is->status && was->reason == is->reason &&
           text_equal(was->storage_key, is->storage_key) && was->revision == is->revision &&
           was->received_bytes == is->received_bytes &&
           was->photo.updated_ms == is->photo.updated_ms;
}

static bool repair(struct db *db, struct batch *batch, const struct examined *s, struct err *e) {
    struct version v;
    if (!versions_find(db, s->version.key, &v, e)) return e->code == ERR_NOT_FOUND;
    if (!is_unchanged(&s->version, &v)) return true;
    db_follow(db, v.correlation_id);

    if (s->has_obsolete_thumbnails) {
        if (batch_may_repair(batch) && !thumbnails_drop_obsolete(db, &v, e)) return false;
        batch_note_version(batch, "renditions_obsolete", &v, batch_may_repair(batch),
                           batch_may_repair(batch) ? "removed" : "`fsck --repair` removes them");
    }
    if (s->original != BLOB_INTACT) {
        bool is_being_written = v.status == STATUS_UPLOADING && batch_is_in_use(batch, v.upload_id);
        return is_being_written || repair_original(db, batch, &v, s->original, e);
    }
    if (is_marked_lost(&v)) return recover(db, batch, &v, e);
    if (s->playback_state != BLOB_INTACT &&
        !repair_playback_copy(db, batch, &v, s->playback_state, e))
        return false;
    return s->worst_thumbnail == BLOB_INTACT ||
           repair_thumbnails(db, batch, &v, s->worst_thumbnail, e);
}

static bool act_on_findings(struct db *db, struct batch *batch, void *state, struct err *e) {
    struct file_check *check = state;
    for (const struct examined *s = check->items; s < check->items + check->count; s++) {
        bool is_valid = s->original == BLOB_INTACT && s->worst_thumbnail == BLOB_INTACT &&
                        s->playback_state == BLOB_INTACT && !s->has_obsolete_thumbnails &&
                        !is_marked_lost(&s->version);
        if (!is_valid && !repair(db, batch, s, e)) return false;
    }
    return true;
}

const struct check reconcile_files = {sizeof(struct file_check), read_rows, examine_files,
                                      act_on_findings};
