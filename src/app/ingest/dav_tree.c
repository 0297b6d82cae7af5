#include "app/ingest/dav_tree.h"

#include <string.h>

#include "app/ingest/quota.h"
#include "model/names/junk.h"
#include "store/ingest/paths.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

#define ROOT_KEY (-1)

const char *dav_entry_etag(const struct path_entry *file) {
    if (file->is_lost) return "lost";
    return file->sha256 ? file->sha256 : "empty";
}

struct path_entry dav_entry_as_listed(const struct path_entry *entry) {
    struct path_entry listed = *entry;
    if (entry->is_lost) {
        listed.size_bytes = entry->size_bytes == 1 ? 2 : 1;
        listed.modified_ms = 0;
        listed.md5 = listed.sha1 = NULL;
    }
    return listed;
}

bool dav_tree_find(struct dav_tree tree, const char *path, struct path_entry *entry,
                   struct err *e) {
    struct path parsed = {.owner_key = tree.owner_key, .source = SOURCE_DAV};
    *entry = (struct path_entry){0};
    if (!path_parse(db_arena(tree.db), path, &parsed, e)) return false;
    if (*parsed.name) return paths_find(tree.db, &parsed, entry, e);
    *entry = (struct path_entry){ROOT_KEY, parsed, true, .modified_ms = db_now_ms(tree.db)};
    return true;
}

bool dav_tree_find_version(struct dav_tree tree, const struct path_entry *file, struct version *v,
                           struct err *e) {
    if (file->left_out) return fail(e, ERR_NOT_FOUND, "%s It was not kept.", file->left_out);
    if (file->is_lost) {
        return fail(e, ERR_NOT_FOUND,
                    "The stored file is missing or damaged. Send it again to repair it.");
    }
    struct version_list all = {0};
    if (file->photo_id) {
        struct photo_view view;
        const struct photo *photo = &view.current.photo;
        if (!photos_find(tree.db, file->photo_id, ANY_OWNER, &view, e)) return false;
        if (!photo->deleted_ms && !versions_list_of_photo(tree.db, photo->key, &all, e))
            return false;
    }
    for (size_t i = 0; i < all.count; i++) {
        *v = all.items[i];
        if (text_equal(v->sha256, file->sha256)) return true;
    }
    return fail(e, ERR_NOT_FOUND, "This photo has been deleted.");
}

static bool create(struct db *db, struct path_entry *entry, bool is_folder, struct err *e) {
    entry->is_folder = is_folder;
    entry->modified_ms = db_now_ms(db);
    entry->left_out = is_folder ? NULL : "The file is empty.";
    return paths_save(db, entry, e);
}

static bool make_parents(struct dav_tree tree, const struct path *path, struct err *e) {
    struct path_entry parent;
    for (const char *folder = path->folder;; folder = parent.path.folder) {
        if (!allow_missing(dav_tree_find(tree, folder, &parent, e), e)) return false;
        if (parent.key) break;
        if (!create(tree.db, &parent, true, e)) return false;
    }
    return parent.is_folder ||
           fail(e, ERR_CONFLICT, "A part of this path is a file, not a folder.");
}

bool dav_tree_make_folder(struct dav_tree tree, const char *path, struct err *e) {
    struct path_entry entry;
    struct path_entry parent;
    if (!allow_missing(dav_tree_find(tree, path, &entry, e), e)) return false;
    if (entry.key) return fail(e, ERR_METHOD, "There is a file or folder at this path already.");
    if (!allow_missing(dav_tree_find(tree, entry.path.folder, &parent, e), e)) return false;
    if (!parent.is_folder) return fail(e, ERR_CONFLICT, "Make the folder above this one first.");

    int64_t used_before = 0;
    return quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           create(tree.db, &entry, true, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

bool dav_tree_touch(struct dav_tree tree, const char *path, struct path_entry *entry, bool *is_new,
                    struct err *e) {
    if (!allow_missing(dav_tree_find(tree, path, entry, e), e)) return false;
    *is_new = !entry->key;
    if (!*is_new) return true;

    int64_t used_before = 0;
    return quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           make_parents(tree, &entry->path, e) && create(tree.db, entry, false, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

static bool matches(const char *etags, const struct path_entry *entry) {
    return entry->key && (text_equal(etags, "*") || strstr(etags, dav_entry_etag(entry)));
}

static bool check_overwrite(const struct path_entry *entry, struct dav_conditions conditions,
                            struct err *e) {
    if (entry->is_folder) return fail(e, ERR_METHOD, "This path is a folder. Name a file in it.");

    /* A lost file has no bytes to protect, and a PUT repairs it, whatever the client expects. */
    if (entry->is_lost) return true;
    if ((conditions.must_match && !matches(conditions.must_match, entry)) ||
        (conditions.must_differ && matches(conditions.must_differ, entry))) {
        return fail(e, ERR_PRECONDITION, "The file at this path is not what the request expects.");
    }
    return true;
}

bool dav_tree_check_put(struct dav_tree tree, const char *path, struct dav_conditions conditions,
                        struct path *parsed, struct err *e) {
    struct path_entry entry;
    if (!allow_missing(dav_tree_find(tree, path, &entry, e), e)) return false;
    *parsed = entry.path;
    return check_overwrite(&entry, conditions, e);
}

bool dav_tree_put(struct dav_tree tree, struct path_ingest *file, struct dav_conditions conditions,
                  bool *is_new, struct err *e) {
    struct path_entry before;
    if (!allow_missing(paths_find(tree.db, &file->entry.path, &before, e), e)) return false;
    *is_new = !before.key;

    int64_t used_before = 0;
    return check_overwrite(&before, conditions, e) &&
           quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           make_parents(tree, &before.path, e) && path_ingest_write(tree.db, file, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

static bool check_move(struct arena *a, const struct path_entry *from, const struct path_entry *to,
                       bool may_overwrite, struct err *e) {
    const char *source = path_as_folder(a, &from->path);
    const char *target = path_as_folder(a, &to->path);
    if (text_after(source, target) || text_after(target, source))
        return fail(e, ERR_DENIED, "Nothing can be moved into itself, or onto its own folder.");
    if (to->key && !may_overwrite)
        return fail(e, ERR_PRECONDITION, "There is something at the destination already.");
    return !path_is_junk(source) || path_is_junk(target) ||
           fail(e, ERR_CONFLICT,
                "The bytes of system files are not kept. Send the file again under its new name.");
}

bool dav_tree_move(struct dav_tree tree, const struct path_entry *from, const char *to,
                   bool may_overwrite, bool *is_new, struct err *e) {
    struct path_entry target;
    if (!allow_missing(dav_tree_find(tree, to, &target, e), e)) return false;
    *is_new = !target.key;

    int64_t used_before = 0;
    return check_move(db_arena(tree.db), from, &target, may_overwrite, e) &&
           quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           paths_delete(tree.db, &target.path, e) && make_parents(tree, &target.path, e) &&
           path_ingest_move(tree.db, from, &target.path, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

bool dav_tree_delete(struct dav_tree tree, const char *path, struct err *e) {
    struct path_entry entry;
    if (!dav_tree_find(tree, path, &entry, e)) return false;
    if (entry.key == ROOT_KEY) return fail(e, ERR_DENIED, "The top folder cannot be deleted.");
    return paths_delete(tree.db, &entry.path, e);
}

bool dav_tree_save_time(struct dav_tree tree, struct path_entry *entry, struct err *e) {
    return entry->key == ROOT_KEY || paths_save(tree.db, entry, e);
}
