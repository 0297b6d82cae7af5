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

struct survey {
    struct surveyed *items;
    size_t count;
    int64_t rehashed_bytes; /* of lost files that may be back */
};

static bool rehashes_originals(const struct pass *pass) {
    return pass->kind == PASS_FSCK || pass->kind == PASS_REPAIR;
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

static bool read_slice(struct db *db, struct pass *pass, struct err *e) {
    struct survey *survey = pass->survey;
    struct version_list list = {.most = VERSIONS_MAX};
    if (!versions_list_after(db, pass->cursor.version_key, &list, e)) return false;

    for (int64_t bytes = 0; survey->count < list.count && bytes < HASHED_BYTES_MAX;) {
        struct surveyed *s = &survey->items[survey->count];
        s->version = list.items[survey->count++];
        if (rehashes_originals(pass) || is_marked_lost(&s->version)) bytes += s->version.size_bytes;
        if (!read_thumbnails(db, s, e)) return false;
    }
    bool is_last = survey->count == list.count && list.count < VERSIONS_MAX;
    if (!is_last) pass->next.version_key = list.items[survey->count - 1].key;
    pass->versions_seen = (int64_t)survey->count;
    return true;
}

/* A file that has been put back need not wait until the slices come round to it. */
static bool read_lost(struct db *db, struct pass *pass, struct err *e) {
    struct survey *survey = pass->survey;
    struct version_list list = {.most = VERSIONS_MAX};
    if (!losses_list_after(db, pass->cursor.lost_key, &list, e)) return false;
    for (size_t i = 0; i < list.count; i++) survey->items[survey->count++].version = list.items[i];
    if (list.count == VERSIONS_MAX) pass->next.lost_key = list.items[list.count - 1].key;
    return true;
}

bool survey_read(struct db *db, struct pass *pass, struct err *e) {
    pass->survey = ARENA_NEW(pass->arena, struct survey);
    pass->survey->items = ARENA_ARRAY(pass->arena, struct surveyed, 2 * (size_t)VERSIONS_MAX);
    pass->next.version_key = PASS_END;
    if (pass->cursor.version_key != PASS_END && !read_slice(db, pass, e)) return false;
    return pass->kind != PASS_ROUTINE || read_lost(db, pass, e);
}

/* Only its hash shows that a lost file is back. The timer hashes a bounded amount in one pass, and
 * not the same damaged file over and over. */
static enum blob_state examine_lost(struct pass *pass, const struct version *v) {
    struct library *library = pass->library;
    uint64_t fingerprint = blob_fingerprint(library->blobs, v->storage_key);
    _Atomic uint64_t *known = &library->damaged_files[fingerprint % DAMAGED_FILES_REMEMBERED];
    if (pass->kind == PASS_ROUTINE) {
        if (!fingerprint) return BLOB_MISSING;
        if (*known == fingerprint || pass->survey->rehashed_bytes >= HASHED_BYTES_MAX)
            return BLOB_DAMAGED;
        pass->survey->rehashed_bytes += v->size_bytes;
    }
    enum blob_state state = blob_examine(library->blobs, blob_of_version(v), 0);
    if (state == BLOB_DAMAGED) *known = fingerprint;
    return state;
}

static enum blob_state examine_original(struct pass *pass, const struct version *v) {
    struct blobs *blobs = pass->library->blobs;
    if (!v->storage_key) return BLOB_INTACT;
    if (is_marked_lost(v)) return examine_lost(pass, v);
    if (v->status == STATUS_UPLOADING) {
        return blob_size(blobs, v->storage_key) >= v->received_bytes || v->received_bytes == 0
                   ? BLOB_INTACT
                   : BLOB_MISSING;
    }
    return blob_examine(blobs, blob_of_version(v), rehashes_originals(pass) ? 0 : INT64_MAX);
}

void survey_check(struct pass *pass) {
    const struct survey *survey = pass->survey;
    for (struct surveyed *s = survey->items; s < survey->items + survey->count; s++) {
        s->original = examine_original(pass, &s->version);
        pass->suspects_mass_loss |= s->original == BLOB_MISSING && !is_marked_lost(&s->version);
        int64_t trusted_until_ms = pass->kind == PASS_ROUTINE ? s->version.photo.updated_ms : 0;
        for (size_t i = 0; s->version.status == STATUS_READY && i < VARIANT_COUNT; i++) {
            enum blob_state state =
                s->thumbnails[i].key
                    ? blob_examine(pass->library->blobs, s->thumbnails[i], trusted_until_ms)
                    : BLOB_MISSING;
            s->worst_thumbnail = LARGER(s->worst_thumbnail, state);
        }
    }
}

static bool mend_original(struct db *db, struct pass *pass, struct version *v,
                          enum blob_state state, struct err *e) {
    const char *kind = arena_printf(pass->arena, "original_%s", blob_state_names[state]);
    if (state == BLOB_UNREADABLE) {
        return pass_note(pass, kind, v->photo.id, false,
                         "check the disk and the file's permissions");
    }
    bool is_back =
        state == BLOB_MISSING && blob_size(pass->library->blobs, v->storage_key) == v->size_bytes;
    if (is_back) return true;
    if (v->status == STATUS_TRANSFERRED &&
        pass->kind == PASS_ACCEPT_LOSS) { /* as its commit would */
        return transition(db, v, MOVE_REJECT, REASON_CHECKSUM_MISMATCH, "the stored file is lost",
                          e) &&
               pass_note(pass, kind, v->photo.id, false, "rejected; the client must send it again");
    }
    if (v->status == STATUS_UPLOADING) {
        v->received_bytes = 0;
        return (!pass_may_mend(pass) ||
                (versions_save(db, v, v->status, e) &&
                 history_add(db, v->key, "bytes lost", "back to offset 0", e))) &&
               pass_note(pass, "partial_upload_lost", v->photo.id, pass_may_mend(pass),
                         "the client must send it from the start");
    }

    bool marks = lost_file_can_be_marked(v) && pass_may_mend(pass);
    if (!marks && pass->kind == PASS_ROUTINE) return true; /* or it would be logged for ever */
    return (!marks || (lost_file_mark(db, v, state, e) && pass_count(db, kind, e))) &&
           pass_note(pass, kind, v->photo.id, false,
                     arena_printf(pass->arena, "%supload the same file again, or put %s back",
                                  marks ? "marked payload_missing; " : "", v->storage_key));
}

/* fsck stays silent, since the file is as it should be, and the timer will see it too. */
static bool recover(struct db *db, struct pass *pass, struct version *v, struct err *e) {
    if (!pass_may_mend(pass)) return true;
    pass->has_more_due |= pass->kind == PASS_ROUTINE;
    return lost_file_recover(db, v, e) &&
           pass_note(pass, "original_back", v->photo.id, true, "no longer payload_missing");
}

static bool mend_thumbnails(struct db *db, struct pass *pass, struct version *v,
                            enum blob_state state, struct err *e) {
    const char *kind = arena_printf(pass->arena, "thumbnail_%s", blob_state_names[state]);
    struct inbox_row open;
    struct inbox_row dead;
    const char *letter = NULL;
    if (!inbox_find_open(db, v->key, &open, e) || !inbox_find_dead(db, v->key, &dead, e) ||
        !dead_letters_find_of_version(db, v->key, &letter, e)) {
        return false;
    }
    if (open.key || (dead.key && pass->kind == PASS_ROUTINE)) return true;
    if (letter) {
        return pass_note(pass, kind, v->photo.id, false,
                         arena_printf(pass->arena, "its render gave up; `dlq replay %s`", letter));
    }
    if (!pass_may_mend(pass)) {
        return pass_note(pass, kind, v->photo.id, false, "`fsck --repair` rebuilds it");
    }
    return history_add(db, v->key, "thumbnail lost", blob_state_names[state], e) &&
           queue_withdraw(db, v, e) && queue_resume(db, v, e) &&
           pass_note(pass, kind, v->photo.id, true, "queued for a rebuild");
}

/* Whether the version is still as it was read, so that what was found of its files counts. */
static bool is_unchanged(const struct version *was, const struct version *is) {
    return was->status == is->status && was->reason == is->reason &&
           text_equal(was->storage_key, is->storage_key) && was->revision == is->revision &&
           was->received_bytes == is->received_bytes &&
           was->photo.updated_ms == is->photo.updated_ms;
}

static bool mend(struct db *db, struct pass *pass, const struct surveyed *s, struct err *e) {
    struct version v;
    if (!versions_find(db, s->version.key, &v, e)) return e->code == ERR_NOT_FOUND;
    if (!is_unchanged(&s->version, &v)) return true;
    db_follow(db, v.correlation_id);

    if (s->has_obsolete_renditions) {
        if (pass_may_mend(pass) && !renditions_drop_obsolete(db, &v, e)) return false;
        pass_note(pass, "renditions_obsolete", v.photo.id, pass_may_mend(pass),
                  pass_may_mend(pass) ? "removed" : "`fsck --repair` removes them");
    }
    if (s->original != BLOB_INTACT) {
        bool is_being_written = v.status == STATUS_UPLOADING && pass_is_in_use(pass, v.upload_id);
        return is_being_written || mend_original(db, pass, &v, s->original, e);
    }
    if (is_marked_lost(&v)) return recover(db, pass, &v, e);
    return s->worst_thumbnail == BLOB_INTACT ||
           mend_thumbnails(db, pass, &v, s->worst_thumbnail, e);
}

bool survey_write(struct db *db, struct pass *pass, struct err *e) {
    const struct survey *survey = pass->survey;
    for (const struct surveyed *s = survey->items; s < survey->items + survey->count; s++) {
        bool is_sound = s->original == BLOB_INTACT && s->worst_thumbnail == BLOB_INTACT &&
                        !s->has_obsolete_renditions && !is_marked_lost(&s->version);
        if (!is_sound && !mend(db, pass, s, e)) return false;
    }
    return true;
}
