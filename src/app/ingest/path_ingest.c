#include "app/ingest/path_ingest.h"

#include "app/ingest/uploads.h"
#include "app/photos/companions.h"
#include "model/names/junk.h"
#include "store/ingest/paths.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

struct path_ingest path_ingest_new(struct arena *a, const struct user *owner,
                                   const struct path *path, const struct cause *cause) {
    struct path_ingest file = {
        .entry = {.path = *path, .modified_ms = TIME_UNKNOWN},
        .commit = {.upload = upload_new(a, owner, path_source_names[path->source], cause),
                   .is_unattended = true,
                   .needs_same_name = name_file_class(a, path->name) == FILE_SIDECAR},
    };
    file.entry.path.owner_key = owner->key;
    file.commit.upload.status = STATUS_TRANSFERRED;
    file.commit.upload.filename = name_for_photo(a, path->name);
    return file;
}

void path_ingest_date(struct path_ingest *file, int64_t modified_ms) {
    file->entry.modified_ms = modified_ms;
    if (modified_ms > 0 && modified_ms <= PATH_TIME_MAX_MS)
        file->commit.upload.file_time_ms = modified_ms;
}

bool path_ingest_read(struct db *db, struct path_ingest *file, struct blob staged, struct err *e) {
    struct version *v = &file->commit.upload;
    v->size_bytes = v->received_bytes = staged.size_bytes;
    v->sha256 = staged.sha256;
    return commit_read(db, &file->commit, e);
}

/* `import` leaves out junk by itself, below the folder that was named, which may be a snapshot. */
static const char *reason_to_leave_out(struct db *db, const struct path_entry *entry) {
    if (entry->path.source != SOURCE_IMPORT && path_is_junk(path_text(db_arena(db), &entry->path)))
        return "It is a system file.";
    return entry->size_bytes == 0 ? "The file is empty." : NULL;
}

/* Decides whether a sidecar counts as a duplicate. Many pictures have sidecars with the very same
 * bytes, and each must keep its own, so the name has to match too. A sidecar that changes at its
 * path is always new, even if it goes back to earlier bytes. Bytes that the owner has purged are
 * taken again only under a new name whose picture exists. */
static bool tell_sidecars_apart(struct db *db, struct path_ingest *file,
                                const struct path_entry *before, struct err *e) {
    const struct path *path = &file->entry.path;
    struct commit *c = &file->commit;
    const char *sha256 = c->upload.sha256;
    if (!c->needs_same_name) return true;
    c->is_distinct = before->photo_id && !text_equal(before->sha256, sha256);
    if (c->is_distinct) return true;

    struct version same_name;
    bool was_purged = false;
    bool was_sent = false;
    if (!allow_missing(versions_find_same_name(db, &c->upload, &same_name, e), e)) return false;
    if (same_name.key) return true;
    if (!photos_was_purged(db, path->owner_key, sha256, &was_purged, e) ||
        !paths_has_same_name(db, path, sha256, &was_sent, e)) {
        return false;
    }
    if (was_sent) {
        c->needs_same_name = false; /* its photo has another name, or is gone */
        return true;
    }
    c->is_distinct = !was_purged;
    return !was_purged || companions_has_subject(db, path, &c->is_distinct, e);
}

static bool commit_file(struct db *db, struct path_ingest *file, struct err *e) {
    struct path_entry *entry = &file->entry;
    const struct version *v = &file->commit.upload;
    struct path_entry before;
    if (!allow_missing(paths_find(db, &entry->path, &before, e), e) ||
        !tell_sidecars_apart(db, file, &before, e) || !commit_write(db, &file->commit, e)) {
        return false;
    }
    bool is_repeat = v->duplicate_of && before.photo_id && text_equal(before.sha256, v->sha256);
    entry->photo_id = v->key ? v->photo.id : is_repeat ? before.photo_id : v->duplicate_of;
    entry->is_origin = v->key || (is_repeat && before.is_origin);
    return true;
}

bool path_ingest_write(struct db *db, struct path_ingest *file, struct err *e) {
    struct path_entry *entry = &file->entry;
    const struct version *v = &file->commit.upload;
    entry->size_bytes = v->size_bytes;
    entry->sha256 = v->sha256;
    if (entry->modified_ms == TIME_UNKNOWN) entry->modified_ms = v->file_time_ms;
    if (entry->modified_ms == TIME_UNKNOWN) entry->modified_ms = db_now_ms(db);
    entry->left_out = reason_to_leave_out(db, entry);
    if (entry->left_out)
        return tombstones_insert(db, v->storage_key, v->sha256, e) && paths_save(db, entry, e);
    return commit_file(db, file, e) && paths_save(db, entry, e) &&
           companions_pair_path(db, entry, e);
}

/* Renames the photo, unless it got its name from another file with the same bytes. */
static bool rename_photo(struct db *db, const struct path_entry *entry, const char *name,
                         struct err *e) {
    struct photo_view view;
    struct version *v = &view.current;
    const char *filename = name_for_photo(db_arena(db), name);
    if (!entry->photo_id) return true;
    if (!photos_find(db, entry->photo_id, ANY_OWNER, &view, e)) return false;
    bool has_same_name = text_equal(v->source, path_source_names[entry->path.source]) &&
                         text_equal(v->filename, name_for_photo(db_arena(db), entry->path.name));
    if (!has_same_name || text_equal(v->filename, filename)) return true;
    return history_add(db, v->key, "renamed", arena_printf(db_arena(db), "from %s", v->filename),
                       e) &&
           versions_rename(db, v, filename, e);
}

bool path_ingest_move(struct db *db, const struct path_entry *entry, const struct path *to,
                      struct err *e) {
    if (!paths_move(db, &entry->path, to, e)) return false;
    if (entry->is_folder) return true;
    struct path_entry moved = *entry;
    moved.path = *to;
    return rename_photo(db, entry, to->name, e) && companions_pair_path(db, &moved, e);
}
