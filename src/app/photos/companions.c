#include "app/photos/companions.h"

#include "app/photos/trash.h"
#include "app/pipeline/queue.h"
#include "store/photos/companions.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/stem_groups.h"
#include "store/photos/versions.h"

/* One look at the files of a folder and stem. */
struct gathering {
    struct db *db;
    struct path path;
    int64_t
        unrendered_key; /* a version that has been read, though its status does not say so yet */
    struct stem_group group;
};

/* Spelled out again in the trigger hush_companions. */
static bool is_about_thumbnails(enum reason reason) {
    return reason == REASON_UNSUPPORTED_FORMAT || reason == REASON_CORRUPT ||
           reason == REASON_TRUNCATED || reason == REASON_TOO_LARGE;
}

static bool is_in_pipeline(const struct version *v) {
    return v->status == STATUS_SCANNING || v->status == STATUS_SCANNED;
}

static bool has_been_read(const struct gathering *g, const struct version *v) {
    return v->status == STATUS_READY || is_about_thumbnails(v->reason) ||
           (v->key && v->key == g->unrendered_key);
}

static bool awaits_a_read(const struct gathering *g) {
    for (size_t i = 0; i < g->group.count; i++) {
        const struct version *v = &g->group.files[i]->version;
        if (is_in_pipeline(v) && !has_been_read(g, v)) return true;
    }
    return false;
}

/* How strongly `file` is bound to `subject`; 0 for not at all. A good file is never hidden under a
 * picture that has failed, and never follows one into the trash. */
static int bond(const struct gathering *g, const struct stem_file *subject,
                const struct stem_file *file) {
    struct arena *a = db_arena(g->db);
    const struct version *v = &subject->version;
    if (stem_file_class(a, file) == FILE_SIDECAR)
        return !v->key || has_been_read(g, v) ? sidecar_rank(a, file, subject) : 0;
    bool is_shown = v->status == STATUS_READY && !v->photo.deleted_ms && !v->photo.parent_key;
    return is_shown ? (int)pair_evidence(a, subject, file) : 0;
}

/* The sidecar of a companion is stacked under that companion's picture. */
static int64_t tile_of(const struct stem_file *subject) {
    const struct photo *photo = &subject->version.photo;
    return photo->parent_key ? photo->parent_key : photo->key;
}

/* The bond with the parent that it has now, which may have lost its path. */
static bool find_present_bond(const struct gathering *g, const struct stem_file *file,
                              int *strength, struct err *e) {
    struct photo_view parent;
    int64_t parent_key = file->version.photo.parent_key;
    *strength = 0;
    if (!parent_key) return true;
    if (!photos_find_key(g->db, parent_key, &parent, e)) return false;
    struct stem_file subject = stem_file_of(&parent.current);
    *strength = bond(g, &subject, file);
    return true;
}

/* Leaves *best NULL if nothing is better than what the file has. A picture has only one RAW or
 * video of a name, but each edit of a sidecar comes as a new file. */
static bool find_subject(const struct gathering *g, const struct stem_file *file,
                         const struct stem_file **best, struct err *e) {
    const struct version *v = &file->version;
    bool is_sidecar = stem_file_class(db_arena(g->db), file) == FILE_SIDECAR;
    int best_strength = 0;
    if (!find_present_bond(g, file, &best_strength, e)) return false;
    for (size_t i = 0; i < g->group.count; i++) {
        const struct stem_file *subject = g->group.files[i];
        int strength = bond(g, subject, file);
        bool is_taken = false;
        if (strength <= best_strength) continue;
        if (!is_sidecar && tile_of(subject) != v->photo.parent_key &&
            !companions_has_name(g->db, tile_of(subject), v->filename, &is_taken, e)) {
            return false;
        }
        if (is_taken) continue;
        *best = subject;
        best_strength = strength;
    }
    return true;
}

static bool join(struct db *db, struct stem_file *file, const struct stem_file *subject,
                 struct err *e) {
    struct arena *a = db_arena(db);
    struct version *v = &file->version;
    const struct photo *photo = &subject->version.photo;
    const char *evidence = evidence_names[pair_evidence(a, subject, file)];
    const char *note =
        arena_printf(a, "photo %s: %s", photo->parent_id ? photo->parent_id : photo->id,
                     evidence ? evidence : "it is its sidecar");
    if (v->photo.deleted_ms && !trash_restore_unpaired(db, v, e)) return false;
    if (!photos_stack(db, &v->photo, tile_of(subject), ROLE_COMPANION, e) ||
        !history_add(db, v->key, "joined", note, e)) {
        return false;
    }
    if (!is_about_thumbnails(v->reason)) return true;
    return queue_withdraw(db, v, e) && companions_forget_failure(db, v->photo.id, e);
}

/* An editor that rewrites all its sidecars would otherwise give each deleted picture a tile. The
 * sidecar lies in the trash by itself for the whole time, and comes out if its picture does. */
static bool follow_into_trash(const struct gathering *g, struct version *sidecar, struct err *e) {
    bool was_restored = false;
    if (sidecar->photo.deleted_ms || sidecar->photo.parent_key || !version_came_by_path(sidecar) ||
        awaits_a_read(g)) {
        return true;
    }
    if (!companions_was_restored(g->db, sidecar->key, &was_restored, e)) return false;
    if (was_restored) return true;
    return history_add(g->db, sidecar->key, "joined", "a deleted photo", e) &&
           trash_put(g->db, sidecar, e) &&
           photos_set_pairing(g->db, &sidecar->photo, PAIRING_ORPHANED, e) &&
           companions_forget_failure(g->db, sidecar->photo.id, e);
}

static bool may_be_paired(const struct gathering *g, const struct version *v) {
    if (!has_been_read(g, v) || v->photo.role == ROLE_COPY) return false;
    if (v->photo.deleted_ms) return v->photo.pairing == PAIRING_ORPHANED;
    return v->photo.pairing == PAIRING_OPEN;
}

static bool pair_file(struct gathering *g, struct stem_file *file, struct err *e) {
    struct version *v = &file->version;
    const struct stem_file *subject = NULL;
    bool is_in_use = false;
    if (!may_be_paired(g, v)) return true;
    if (!find_subject(g, file, &subject, e)) return false;
    if (!subject || (v->photo.parent_key && tile_of(subject) == v->photo.parent_key)) return true;
    if (!companions_is_in_use(g->db, v->photo.key, tile_of(subject), &is_in_use, e)) return false;
    if (is_in_use) return true;
    if (!subject->version.key || subject->version.photo.deleted_ms)
        return follow_into_trash(g, v, e);
    return join(g->db, file, subject, e);
}

static bool pair_kind(struct gathering *g, bool takes_sidecars, struct err *e) {
    if (!stem_group_read(g->db, &g->path, &g->group, e)) return false;
    for (size_t i = 0; i < g->group.count; i++) {
        struct stem_file *file = g->group.files[i];
        bool is_sidecar = stem_file_class(db_arena(g->db), file) == FILE_SIDECAR;
        if (is_sidecar == takes_sidecars && !pair_file(g, file, e)) return false;
    }
    return true;
}

/* Sidecars come second, since they go wherever the file that they describe has gone. */
static bool gather(struct gathering *g, struct err *e) {
    if (!pair_kind(g, false, e)) return false;
    if (g->group.count > 1 && !pair_kind(g, true, e)) return false;
    bool is_settled = !awaits_a_read(g);
    for (size_t i = 0; i < g->group.count; i++) {
        const struct photo *photo = &g->group.files[i]->version.photo;
        bool is_done = is_settled || photo->role == ROLE_COMPANION;
        if (is_done && !stem_group_forget(g->db, photo->key, e)) return false;
    }
    return true;
}

bool companions_pair_path(struct db *db, const struct path_entry *entry, struct err *e) {
    struct gathering g = {.db = db, .path = entry->path};
    struct photo_view view;
    if (entry->is_origin && entry->photo_id) {
        if (!photos_find(db, entry->photo_id, ANY_OWNER, &view, e)) return false;
        if (is_in_pipeline(&view.current) &&
            !stem_group_remember(db, &entry->path, entry->modified_ms, view.current.photo.key, e)) {
            return false;
        }
    }
    return gather(&g, e);
}

static bool gather_groups(struct db *db, const struct version *v, int64_t unrendered_key,
                          bool *is_awaited, struct err *e) {
    struct path paths[STEM_GROUP_MAX];
    size_t count = 0;
    if (!stem_group_paths(db, v->photo.key, paths, &count, e)) return false;
    for (size_t i = 0; i < count; i++) {
        struct gathering g = {.db = db, .path = paths[i], .unrendered_key = unrendered_key};
        if (!gather(&g, e)) return false;
        *is_awaited |= awaits_a_read(&g);
    }
    return true;
}

bool companions_pair_photo(struct db *db, const struct version *v, struct err *e) {
    bool is_awaited = false;
    return gather_groups(db, v, 0, &is_awaited, e);
}

bool companions_pair_unrendered(struct db *db, struct version *v, enum reason reason,
                                enum severity *severity, struct err *e) {
    bool is_awaited = false;
    *severity = SEVERITY_DEAD_LETTER;
    if (v->status != STATUS_SCANNED || !is_about_thumbnails(reason)) return true;
    if (!gather_groups(db, v, v->key, &is_awaited, e) || !versions_find(db, v->key, v, e))
        return false;

    struct stem_file file = stem_file_of(v);
    enum file_class file_class = stem_file_class(db_arena(db), &file);
    if (version_came_by_path(v) && (file_class == FILE_RAW || file_class == FILE_SIDECAR))
        *severity = is_awaited ? SEVERITY_NONE : SEVERITY_NOTICE;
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

bool companion_part(struct db *db, struct version *v, const char *why, struct err *e) {
    if (v->photo.role != ROLE_COMPANION) return true;
    return photos_stack(db, &v->photo, 0, ROLE_NONE, e) &&
           photos_set_pairing(db, &v->photo, PAIRING_OPEN, e) &&
           history_add(db, v->key, "parted", why, e) && trash_restore_unpaired(db, v, e);
}

bool companion_reveal(struct db *db, struct version *v, struct err *e) {
    return companion_part(db, v, "its owner has edited, filed or shared it", e);
}

/* Pairing again lets the sidecar of a RAW go along with it. */
bool companion_detach(struct db *db, struct version *v, struct err *e) {
    if (v->photo.pairing == PAIRING_DETACHED) return true;
    if (v->photo.role != ROLE_COMPANION)
        return fail(e, ERR_CONFLICT, "This photo is not a companion of another.");
    return companion_part(db, v, "detached by its owner", e) &&
           photos_set_pairing(db, &v->photo, PAIRING_DETACHED, e) &&
           companions_pair_photo(db, v, e);
}
