#include "app/ingest/dav_locking.h"

#include <string.h>

#include "app/ingest/quota.h"
#include "base/id.h"

/* Tokens are short, because some clients, litmus among them, cut an If header at 200 bytes, and it
 * may hold two ETags beside the token. */
#define TOKEN_SCHEME "urn:sleetgarden:"
#define TOKEN_BYTES 36

bool dav_lock_covers(const struct dav_lock *lock, const char *path) {
    return lock->is_deep ? text_after(path, lock->root) != NULL : text_equal(path, lock->root);
}

static bool is_submitted(struct dav_tree tree, const struct dav_lock *lock) {
    return tree.tokens && strstr(tree.tokens, arena_printf(db_arena(tree.db), "<%s>", lock->token));
}

static const struct dav_lock *find_submitted(struct dav_tree tree,
                                             const struct dav_lock_list *locks, const char *path) {
    for (size_t i = 0; i < locks->count; i++) {
        const struct dav_lock *lock = &locks->items[i];
        if (dav_lock_covers(lock, path) && is_submitted(tree, lock)) return lock;
    }
    return NULL;
}

/* An exclusive lock is the only one on its paths, and of several shared ones any will do. So one
 * token that covers a path is enough. */
static bool check_path(struct dav_tree tree, const struct dav_lock_list *locks, const char *path,
                       struct err *e) {
    size_t i = 0;
    while (i < locks->count && !dav_lock_covers(&locks->items[i], path)) i++;
    return i == locks->count || find_submitted(tree, locks, path) ||
           fail(e, ERR_LOCKED,
                "Another app has locked this path, for up to %lld more seconds. Send the lock's "
                "token in an If header, or try again later.",
                (long long)(locks->items[i].left_ms / SECOND_MS));
}

bool dav_locking_check_contents(struct dav_tree tree, const struct path *path, struct err *e) {
    struct dav_lock_list locks;
    return dav_locks_list(tree.db, tree.owner_key, &locks, e) &&
           check_path(tree, &locks, path_as_folder(db_arena(tree.db), path), e);
}

bool dav_locking_check_presence(struct dav_tree tree, const struct path *path, struct err *e) {
    struct dav_lock_list locks;
    const char *top = path_as_folder(db_arena(tree.db), path);
    bool ok = dav_locks_list(tree.db, tree.owner_key, &locks, e) &&
              check_path(tree, &locks, path->folder, e);
    for (size_t i = 0; ok && i < locks.count; i++) {
        const char *root = locks.items[i].root;
        ok = !text_after(root, top) || check_path(tree, &locks, root, e);
    }
    return ok;
}

bool dav_locking_forget(struct dav_tree tree, const struct path *path, struct err *e) {
    struct dav_lock_list locks;
    const char *top = path_as_folder(db_arena(tree.db), path);
    bool ok = dav_locks_list(tree.db, tree.owner_key, &locks, e);
    for (size_t i = 0; ok && i < locks.count; i++) {
        const struct dav_lock *lock = &locks.items[i];
        ok = !text_after(lock->root, top) || dav_locks_delete(tree.db, lock->token, e);
    }
    return ok;
}

static bool check_room(const struct dav_lock_list *locks, const struct dav_lock *wanted,
                       struct err *e) {
    size_t overlapping = 0;
    for (size_t i = 0; i < locks->count; i++) {
        const struct dav_lock *lock = &locks->items[i];
        if (!dav_lock_covers(lock, wanted->root) && !dav_lock_covers(wanted, lock->root)) continue;
        if (!lock->is_shared || !wanted->is_shared)
            return fail(e, ERR_LOCKED, "Another app has locked this path. Try again later.");
        if (++overlapping == DAV_SHARED_LOCKS_MAX)
            return fail(e, ERR_LOCKED, "At most %d locks may be shared.", DAV_SHARED_LOCKS_MAX);
    }
    return locks->count < DAV_LOCKS_MAX ||
           fail(e, ERR_QUOTA, "An account may hold at most %d locks.", DAV_LOCKS_MAX);
}

bool dav_locking_acquire(struct dav_tree tree, const char *path, struct dav_lock *lock,
                         bool *is_new, struct err *e) {
    struct arena *a = db_arena(tree.db);
    struct path_entry entry;
    struct dav_lock_list locks;
    int64_t used_before = 0;
    if (!dav_locks_delete_expired(tree.db, e) ||
        !quota_used_by_paths(tree.db, tree.owner_key, &used_before, e) ||
        !dav_tree_touch(tree, path, &entry, is_new, e)) {
        return false;
    }
    lock->token = arena_copy(a, secret_new(a, TOKEN_SCHEME), TOKEN_BYTES);
    lock->root = path_as_folder(a, &entry.path);
    lock->is_folder = entry.is_folder;
    return dav_locks_list(tree.db, tree.owner_key, &locks, e) && check_room(&locks, lock, e) &&
           dav_locks_save(tree.db, tree.owner_key, lock, e) &&
           quota_check_path_growth(tree.db, tree.blobs, tree.owner_key, used_before, e);
}

/* Fails with `if_missing` unless one of tree.tokens covers the path. */
static bool find_held(struct dav_tree tree, const char *path, enum err_code if_missing,
                      struct dav_lock *lock, struct err *e) {
    struct path parsed;
    struct dav_lock_list locks;
    if (!path_parse(db_arena(tree.db), path, &parsed, e) ||
        !dav_locks_list(tree.db, tree.owner_key, &locks, e)) {
        return false;
    }
    const struct dav_lock *held =
        find_submitted(tree, &locks, path_as_folder(db_arena(tree.db), &parsed));
    if (!held) return fail(e, if_missing, "This path has no such lock. It may have expired.");
    *lock = *held;
    return true;
}

bool dav_locking_refresh(struct dav_tree tree, const char *path, struct dav_lock *lock,
                         struct err *e) {
    int64_t left_ms = lock->left_ms;
    if (!find_held(tree, path, ERR_PRECONDITION, lock, e)) return false;
    lock->left_ms = left_ms;
    return dav_locks_save(tree.db, tree.owner_key, lock, e);
}

bool dav_locking_release(struct dav_tree tree, const char *path, struct err *e) {
    struct dav_lock lock;
    return find_held(tree, path, ERR_CONFLICT, &lock, e) &&
           dav_locks_delete(tree.db, lock.token, e);
}
