#include "app/photos/companions.h"

#include "app/photos/trash.h"
#include "app/pipeline/queue.h"
#include "store/photos/companions.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/stem_groups.h"
#include "store/photos/versions.h"

/* One attempt to pair the files of a group: those that share a folder and a name's stem, or those
 * that share a content identifier. */
struct pairing_run {
    struct db *db;
    struct path path;
    /* A version whose render has just failed. It counts as read, though its status is not saved
     * yet. */
    int64_t unrendered_key;
    struct stem_group group;
};

static bool has_been_read(const struct pairing_run *run, const struct version *v) {
    return v->status == STATUS_READY || reason_is_unrenderable(v->reason) ||
           (v->key && v->key == run->unrendered_key);
}

static bool has_unread_file(const struct pairing_run *run) {
    for (size_t i = 0; i < run->group.count; i++) {
        const struct version *v = &run->group.files[i]->version;
        if (status_is_processing(v->status) && !has_been_read(run, v)) return true;
    }
    return false;
}

/* How well `file` matches `subject` as its companion; 0 for not at all. A RAW file or a video
 * matches only a picture that is in the timeline, so that it is never hidden under a picture that
 * has failed, and never follows one into the trash. An edited Live Photo has the identifier of its
 * original, so names decide between pictures with equal evidence. */
static int match_strength(const struct pairing_run *run, const struct stem_file *subject,
                          const struct stem_file *file, enum name_match names) {
    struct arena *a = db_arena(run->db);
    const struct version *v = &subject->version;
    if (stem_file_class(a, file) == FILE_SIDECAR)
        return names && (!v->key || has_been_read(run, v)) ? sidecar_rank(a, file, subject) : 0;
    bool is_shown = v->status == STATUS_READY && !v->photo.deleted_ms && !v->photo.parent_key;
    enum evidence evidence = is_shown ? pair_evidence(a, subject, file, names) : EVIDENCE_NONE;
    return evidence ? (int)(evidence * MATCH_COUNT + names) : 0;
}

static enum name_match match_of(struct db *db, const struct stem_file *subject,
                                const struct stem_file *file) {
    return name_match(db_arena(db), subject->name, file->name);
}

/* The photo to stack a companion of `subject` under. Stacks have one level, so the sidecar of a
 * companion goes under that companion's picture. */
static int64_t stack_top_key(const struct stem_file *subject) {
    const struct photo *photo = &subject->version.photo;
    return photo->parent_key ? photo->parent_key : photo->key;
}

/* How well the file matches its present parent. The parent is read by its key, because its path may
 * have been deleted, and then it is not in the group. */
static bool current_match_strength(const struct pairing_run *run, const struct stem_file *file,
                                   int *strength, struct err *e) {
    struct photo_view parent;
    int64_t parent_key = file->version.photo.parent_key;
    *strength = 0;
    if (!parent_key) return true;
    if (!photos_find_key(run->db, parent_key, &parent, e)) return false;
    struct stem_file subject = stem_file_of(&parent.current);
    *strength = match_strength(run, &subject, file, match_of(run->db, &subject, file));
    return true;
}

/* A picture takes only one RAW file or video of a given name, and a video under another name only
 * if it has none. It may take several sidecars of one name, because each edit of a sidecar arrives
 * as a new file. */
static bool check_taken(struct db *db, const struct stem_file *subject,
                        const struct stem_file *file, bool *is_taken, struct err *e) {
    int64_t top_key = stack_top_key(subject);
    *is_taken = false;
    if (stem_file_class(db_arena(db), file) == FILE_SIDECAR ||
        top_key == file->version.photo.parent_key) {
        return true;
    }
    if (match_of(db, subject, file) == MATCH_NONE)
        return companions_has_video(db, top_key, is_taken, e);
    return companions_has_name(db, top_key, file->version.filename, is_taken, e);
}

/* Finds the file's best match in the group, or leaves *best NULL if none beats its present parent.
 */
static bool find_subject(const struct pairing_run *run, const struct stem_file *file,
                         const struct stem_file **best, struct err *e) {
    int best_strength = 0;
    if (!current_match_strength(run, file, &best_strength, e)) return false;
    for (size_t i = 0; i < run->group.count; i++) {
        const struct stem_file *subject = run->group.files[i];
        int strength = match_strength(run, subject, file, match_of(run->db, subject, file));
        bool is_taken = false;
        if (strength <= best_strength) continue;
        if (!check_taken(run->db, subject, file, &is_taken, e)) return false;
        if (is_taken) continue;
        *best = subject;
        best_strength = strength;
    }
    return true;
}

static bool make_companion(struct db *db, struct stem_file *file, const struct stem_file *subject,
                           struct err *e) {
    struct arena *a = db_arena(db);
    struct version *v = &file->version;
    const struct photo *photo = &subject->version.photo;
    const char *evidence =
        evidence_names[pair_evidence(a, subject, file, match_of(db, subject, file))];
    const char *note =
        arena_printf(a, "photo %s: %s", photo->parent_id ? photo->parent_id : photo->id,
                     evidence ? evidence : "it is its sidecar");
    if (v->photo.deleted_ms && !trash_restore_unpaired(db, v, e)) return false;
    if (!photos_stack(db, &v->photo, stack_top_key(subject), ROLE_COMPANION, e) ||
        !history_add(db, v->key, "joined", note, e)) {
        return false;
    }
    if (!reason_is_unrenderable(v->reason)) return true;
    return queue_withdraw(db, v, consumers_that_gate_ready(), e) &&
           companions_forget_failure(db, v->photo.id, e);
}

/* Moves the sidecar of a deleted picture to the trash. Without this, an editor that rewrites all
 * its sidecars would put a tile in the timeline for each deleted picture. The sidecar has its own
 * tile in the trash for the whole retention time, and is restored if its picture is. */
static bool follow_into_trash(const struct pairing_run *run, struct version *sidecar,
                              struct err *e) {
    bool was_restored = false;
    if (sidecar->photo.deleted_ms || sidecar->photo.parent_key || !version_came_by_path(sidecar) ||
        has_unread_file(run)) {
        return true;
    }
    if (!companions_was_restored(run->db, sidecar->key, &was_restored, e)) return false;
    if (was_restored) return true;
    return history_add(run->db, sidecar->key, "joined", "a deleted photo", e) &&
           trash_put(run->db, sidecar, e) &&
           photos_set_pairing(run->db, &sidecar->photo, PAIRING_ORPHANED, e) &&
           companions_forget_failure(run->db, sidecar->photo.id, e);
}

static bool may_be_paired(const struct pairing_run *run, const struct version *v) {
    if (!has_been_read(run, v) || v->photo.role == ROLE_COPY) return false;
    if (v->photo.deleted_ms) return v->photo.pairing == PAIRING_ORPHANED;
    return v->photo.pairing == PAIRING_OPEN;
}

static bool pair_file(struct pairing_run *run, struct stem_file *file, struct err *e) {
    struct version *v = &file->version;
    const struct stem_file *subject = NULL;
    bool is_in_use = false;
    if (!may_be_paired(run, v) || stem_file_class(db_arena(run->db), file) == FILE_PICTURE)
        return true;
    if (!find_subject(run, file, &subject, e)) return false;
    if (!subject || (v->photo.parent_key && stack_top_key(subject) == v->photo.parent_key))
        return true;
    if (!companions_is_in_use(run->db, v->photo.key, stack_top_key(subject), &is_in_use, e))
        return false;
    if (is_in_use) return true;
    if (!subject->version.key || subject->version.photo.deleted_ms)
        return follow_into_trash(run, v, e);
    return make_companion(run->db, file, subject, e);
}

static bool pair_files(struct pairing_run *run, bool takes_sidecars, struct err *e) {
    for (size_t i = 0; i < run->group.count; i++) {
        struct stem_file *file = run->group.files[i];
        bool is_sidecar = stem_file_class(db_arena(run->db), file) == FILE_SIDECAR;
        if (is_sidecar == takes_sidecars && !pair_file(run, file, e)) return false;
    }
    return true;
}

static bool read_group(struct pairing_run *run, struct err *e) {
    return stem_group_read(run->db, &run->path, &run->group, e);
}

/* Pairs RAW files and videos first, because a sidecar goes wherever the file that it describes has
 * gone. Then it drops the remembered paths that no later run will need. */
static bool pair_group(struct pairing_run *run, struct err *e) {
    if (!read_group(run, e) || !pair_files(run, false, e)) return false;
    if (run->group.count > 1 && !(read_group(run, e) && pair_files(run, true, e))) return false;
    bool is_settled = !has_unread_file(run);
    for (size_t i = 0; i < run->group.count; i++) {
        const struct photo *photo = &run->group.files[i]->version.photo;
        bool is_done = is_settled || photo->role == ROLE_COMPANION;
        if (is_done && !stem_group_forget(run->db, photo->key, e)) return false;
    }
    return true;
}

bool companions_pair_path(struct db *db, const struct path_entry *entry, struct err *e) {
    struct pairing_run run = {.db = db, .path = entry->path};
    struct photo_view view;
    if (entry->is_origin && entry->photo_id) {
        if (!photos_find(db, entry->photo_id, ANY_OWNER, &view, e)) return false;
        if (status_is_processing(view.current.status) &&
            !stem_group_remember(db, &entry->path, entry->modified_ms, view.current.photo.key, e)) {
            return false;
        }
    }
    return pair_group(&run, e);
}

static bool pair_by_identifier(struct db *db, const struct version *v, int64_t unrendered_key,
                               struct err *e) {
    struct pairing_run run = {.db = db, .unrendered_key = unrendered_key};
    if (!*v->picture.content_id) return true;
    return stem_group_read_identified(db, v->photo.owner_key, v->picture.content_id, &run.group,
                                      e) &&
           pair_files(&run, false, e);
}

/* Whether a partner of a file can still come. */
struct prospect {
    bool has_path;
    bool is_awaited; /* a file of its group has yet to be read */
};

static bool pair_groups_of(struct db *db, const struct version *v, int64_t unrendered_key,
                           struct prospect *prospect, struct err *e) {
    struct path paths[STEM_GROUP_MAX];
    size_t count = 0;
    if (!pair_by_identifier(db, v, unrendered_key, e) ||
        !stem_group_paths(db, v->photo.key, paths, &count, e)) {
        return false;
    }
    prospect->has_path = count > 0 || version_came_by_path(v);
    for (size_t i = 0; i < count; i++) {
        struct pairing_run run = {.db = db, .path = paths[i], .unrendered_key = unrendered_key};
        if (!pair_group(&run, e)) return false;
        prospect->is_awaited |= has_unread_file(&run);
    }
    return true;
}

bool companions_pair_photo(struct db *db, const struct version *v, struct err *e) {
    return pair_groups_of(db, v, 0, &(struct prospect){0}, e);
}

bool companions_pair_unrendered(struct db *db, struct version *v, enum reason reason,
                                enum severity *severity, struct err *e) {
    struct prospect prospect = {0};
    *severity = SEVERITY_DEAD_LETTER;
    if (v->status != STATUS_SCANNED || !reason_is_unrenderable(reason)) return true;
    if (!pair_groups_of(db, v, v->key, &prospect, e) || !versions_find(db, v->key, v, e))
        return false;

    struct stem_file file = stem_file_of(v);
    enum file_class file_class = stem_file_class(db_arena(db), &file);
    if (prospect.has_path && (file_class == FILE_RAW || file_class == FILE_SIDECAR))
        *severity = prospect.is_awaited ? SEVERITY_NONE : SEVERITY_NOTICE;
    if (v->photo.role == ROLE_COMPANION || v->photo.pairing == PAIRING_ORPHANED)
        *severity = SEVERITY_NONE;
    return true;
}

bool companions_has_subject(struct db *db, const struct path *path, bool *has, struct err *e) {
    struct stem_group group;
    if (!stem_group_read(db, path, &group, e)) return false;
    *has = false;
    for (size_t i = 0; i < group.count; i++) {
        const struct stem_file *file = group.files[i];
        bool is_live = file->version.key && !file->version.photo.deleted_ms;
        *has |= is_live && name_file_class(db_arena(db), file->name) != FILE_SIDECAR;
    }
    return true;
}

bool companion_keeps_tile(struct db *db, const struct version *v, bool *keeps, struct err *e) {
    struct stem_file file = stem_file_of(v);
    enum file_class file_class = stem_file_class(db_arena(db), &file);
    *keeps = v->photo.pairing == PAIRING_DETACHED;
    if (*keeps || file_class == FILE_PICTURE || file_class == FILE_OTHER) return true;
    return companions_is_in_use(db, v->photo.key, 0, keeps, e);
}

bool companion_unstack(struct db *db, struct version *v, const char *why, struct err *e) {
    if (v->photo.role != ROLE_COMPANION) return true;
    return photos_stack(db, &v->photo, 0, ROLE_NONE, e) &&
           photos_set_pairing(db, &v->photo, PAIRING_OPEN, e) &&
           history_add(db, v->key, "parted", why, e) && trash_restore_unpaired(db, v, e);
}

bool companion_unstack_for_use(struct db *db, struct version *v, struct err *e) {
    return companion_unstack(db, v, "its owner has edited, filed or shared it", e);
}

/* The group is paired again afterwards, so that a detached RAW file takes its sidecar with it. */
bool companion_detach(struct db *db, struct version *v, struct err *e) {
    if (v->photo.pairing == PAIRING_DETACHED) return true;
    if (v->photo.role != ROLE_COMPANION)
        return fail(e, ERR_CONFLICT, "This photo is not a companion of another.");
    return companion_unstack(db, v, "detached by its owner", e) &&
           photos_set_pairing(db, &v->photo, PAIRING_DETACHED, e) &&
           companions_pair_photo(db, v, e);
}

bool companion_keep_apart(struct db *db, struct version *v, struct err *e) {
    if (v->photo.role == ROLE_COMPANION) return companion_detach(db, v, e);
    return photos_set_pairing(db, &v->photo, PAIRING_DETACHED, e);
}
