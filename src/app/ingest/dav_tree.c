#include "app/ingest/dav_tree.h"

#include <string.h>

#include "app/ingest/dav_locking.h"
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

static bool create(struct dav_tree tree, struct path_entry *entry, bool is_folder, struct err *e) {
    entry->is_folder = is_folder;
    entry->modified_ms = db_now_ms(tree.db);
    entry->left_out = is_folder ? NULL : "The file is empty.";
    return dav_locking_check_presence(tree, &entry->path, e) && paths_save(tree.db, entry, e);
}

static bool make_parents(struct dav_tree tree, const struct path *path, struct err *e) {
    struct path_entry parent;
    for (const char *folder = path->folder;; folder = parent.path.folder) {
        if (!allow_missing(dav_tree_find(tree, folder, &parent, e), e)) return false;
        if (parent.key) break;
        if (!create(tree, &parent, true, e)) return false;
    }
    return parent.is_folder ||
           fail(e, ERR_CONFLICT, "A part of this path is a file, not a folder.");
}

static bool check_parent(struct dav_tree tree, const struct path *path, struct err *e) {
    struct path_entry parent;
    if (!allow_missing(dav_tree_find(tree, path->folder, &parent, e), e)) return false;
    return parent.is_folder || fail(e, ERR_CONFLICT, "Make the folder above this one first.");
}

bool dav_tree_make_folder(struct dav_tree tree, const char *path, struct err *e) {
    struct path_entry entry;
    if (!allow_missing(dav_tree_find(tree, path, &entry, e), e)) return false;
    if (entry.key) return fail(e, ERR_METHOD, "There is a file or folder at this path already.");
    if (!check_parent(tree, &entry.path, e)) return false;

    int64_t used_before = 0;
    return quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           create(tree, &entry, true, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

bool dav_tree_touch(struct dav_tree tree, const char *path, struct path_entry *entry, bool *is_new,
                    struct err *e) {
    if (!allow_missing(dav_tree_find(tree, path, entry, e), e)) return false;
    *is_new = !entry->key;
    if (!*is_new) return true;

    int64_t used_before = 0;
    return quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           make_parents(tree, &entry->path, e) && create(tree, entry, false, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

static bool matches(const char *etags, const struct path_entry *entry) {
    return entry->key && (text_equal(etags, "*") || strstr(etags, dav_entry_etag(entry)));
}

static bool check_overwrite(struct dav_tree tree, const struct path_entry *entry,
                            struct dav_conditions conditions, struct err *e) {
    if (entry->is_folder) return fail(e, ERR_METHOD, "This path is a folder. Name a file in it.");
    if (!(entry->key ? dav_locking_check_contents : dav_locking_check_presence)(tree, &entry->path,
                                                                                e))
        return false;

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
    return check_overwrite(tree, &entry, conditions, e);
}

bool dav_tree_put(struct dav_tree tree, struct path_ingest *file, struct dav_conditions conditions,
                  bool *is_new, struct err *e) {
    struct path_entry before;
    if (!allow_missing(paths_find(tree.db, &file->entry.path, &before, e), e)) return false;
    *is_new = !before.key;

    int64_t used_before = 0;
    return check_overwrite(tree, &before, conditions, e) &&
           quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           make_parents(tree, &before.path, e) && path_ingest_write(tree.db, file, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

static bool remove_path(struct dav_tree tree, const struct path *path, struct err *e) {
    return dav_locking_check_presence(tree, path, e) && dav_locking_forget(tree, path, e) &&
           paths_delete(tree.db, path, e);
}

/* Checks the destination of a move or a copy, and removes what is there. */
static bool clear_destination(struct dav_tree tree, const struct path_entry *from,
                              struct dav_destination *to, struct path *parsed, struct err *e) {
    struct path_entry there;
    if (!allow_missing(dav_tree_find(tree, to->path, &there, e), e)) return false;
    *parsed = there.path;
    to->is_new = !there.key;

    const char *source = path_as_folder(db_arena(tree.db), &from->path);
    const char *target = path_as_folder(db_arena(tree.db), parsed);
    if (text_after(source, target) || text_after(target, source))
        return fail(e, ERR_DENIED, "Nothing can be put into itself, or onto its own folder.");
    if (there.key && !to->may_overwrite)
        return fail(e, ERR_PRECONDITION, "There is something at the destination already.");
    if (path_is_junk(source) && !path_is_junk(target)) {
        return fail(
            e, ERR_CONFLICT,
            "The bytes of system files are not kept. Send the file again under its new name.");
    }
    return remove_path(tree, parsed, e);
}

bool dav_tree_move(struct dav_tree tree, const struct path_entry *from, struct dav_destination *to,
                   struct err *e) {
    struct path target;
    int64_t used_before = 0;
    return quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           dav_locking_check_presence(tree, &from->path, e) &&
           clear_destination(tree, from, to, &target, e) && make_parents(tree, &target, e) &&
           dav_locking_forget(tree, &from->path, e) &&
           path_ingest_move(tree.db, from, &target, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

static bool copy_entry(struct db *db, const struct path_entry *entry, struct path to,
                       struct err *e) {
    struct path_entry copy = *entry;
    copy.path = to;
    copy.is_origin = false;
    return paths_save(db, &copy, e) && dav_properties_copy(db, entry->key, copy.key, e);
}

/* The quota is checked after each path, because each may bring many properties. */
static bool copy_below(struct dav_tree tree, const struct path *from, const struct path *to,
                       int64_t used_before, struct err *e) {
    struct arena *a = db_arena(tree.db);
    struct path_list below = {.most = DAV_COPIED_MAX + 1};
    if (!paths_list_below(tree.db, from, &below, e)) return false;
    if (below.count == below.most) {
        return fail(e, ERR_TOO_LARGE, "A folder that is copied may hold at most %d paths.",
                    DAV_COPIED_MAX);
    }
    size_t source_length = strlen(path_as_folder(a, from));
    const char *target = path_as_folder(a, to);
    for (const struct path_entry *entry = below.items; entry < below.items + below.count; entry++) {
        struct arena before = *a;
        struct path path = entry->path;
        const char *text = arena_printf(a, "%s%s", target, path_text(a, &path) + source_length);
        if (!path_parse(a, text, &path, e) || !copy_entry(tree.db, entry, path, e) ||
            !quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e)) {
            return false;
        }
        arena_rewind(a, before);
    }
    return true;
}

bool dav_tree_copy(struct dav_tree tree, const struct path_entry *from, bool is_deep,
                   struct dav_destination *to, struct err *e) {
    struct path target;
    int64_t used_before = 0;
    return quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
           clear_destination(tree, from, to, &target, e) && check_parent(tree, &target, e) &&
           copy_entry(tree.db, from, target, e) &&
           (!from->is_folder || !is_deep ||
            copy_below(tree, &from->path, &target, used_before, e)) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

bool dav_tree_delete(struct dav_tree tree, const char *path, struct err *e) {
    struct path_entry entry;
    if (!dav_tree_find(tree, path, &entry, e)) return false;
    if (entry.key == ROOT_KEY) return fail(e, ERR_DENIED, "The top folder cannot be deleted.");
    return remove_path(tree, &entry.path, e);
}

bool dav_tree_patch(struct dav_tree tree, struct path_entry *entry,
                    struct dav_property_list changes, struct err *e) {
    if (entry->key == ROOT_KEY)
        return changes.count == 0 || fail(e, ERR_DENIED, "The top folder keeps no properties.");

    int64_t used_before = 0;
    bool ok = quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) &&
              dav_locking_check_contents(tree, &entry->path, e) && paths_save(tree.db, entry, e);
    for (size_t i = 0; ok && i < changes.count; i++)
        ok = dav_properties_save(tree.db, entry, &changes.items[i], e);

    int64_t count = 0;
    int64_t size_bytes = 0;
    if (!ok || !dav_properties_measure(tree.db, entry->key, &count, &size_bytes, e)) return false;
    if (count > DAV_DEAD_PROPERTIES_MAX || size_bytes > DAV_DEAD_PROPERTIES_MAX_BYTES) {
        return fail(e, ERR_TOO_LARGE, "A path may have at most %d properties, of %s together.",
                    DAV_DEAD_PROPERTIES_MAX, text_of_size(DAV_DEAD_PROPERTIES_MAX_BYTES).text);
    }
    return quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

bool dav_tree_folder_etag(struct dav_tree tree, const char **etag, struct err *e) {
    int64_t revision = 0;
    if (!paths_revision(tree.db, tree.owner_key, &revision, e)) return false;
    *etag = arena_printf(db_arena(tree.db), "%016llx", (unsigned long long)revision);
    return true;
}
