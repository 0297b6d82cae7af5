/* The rules of WebDAV's write locks. A lock keeps the owner's other apps from changing a path. It
 * holds nothing in the library: a photo whose path is locked can still be edited or deleted. */
#pragma once

#include "app/ingest/dav_tree.h"
#include "store/ingest/dav_locks.h"

#define DAV_LOCK_MAX_MS HOUR_MS
#define DAV_LOCKS_MAX 1000     /* for one account */
#define DAV_SHARED_LOCKS_MAX 8 /* that overlap; a listing repeats each for every path it covers */

/* `path` is as path_as_folder gives it. */
bool dav_lock_covers(const struct dav_lock *lock, const char *path);

/* Both fail with ERR_LOCKED unless tree.tokens has what the change needs. The first is for new
 * contents or properties. The second is for making or removing a path, which changes the folder
 * above it and all that is below it. */
MUST_USE bool dav_locking_check_contents(struct dav_tree tree, const struct path *path,
                                         struct err *e);
MUST_USE bool dav_locking_check_presence(struct dav_tree tree, const struct path *path,
                                         struct err *e);

/* Ends the locks on a path that is gone, and on all that was below it. */
MUST_USE bool dav_locking_forget(struct dav_tree tree, const struct path *path, struct err *e);

/* Locks the path, and makes an empty file if nothing is there. The caller sets is_deep, is_shared,
 * holder and left_ms, and this fills in the rest. */
MUST_USE bool dav_locking_acquire(struct dav_tree tree, const char *path, struct dav_lock *lock,
                                  bool *is_new, struct err *e);

/* Gives lock->left_ms to the lock of tree.tokens that covers the path, and fills in the rest. */
MUST_USE bool dav_locking_refresh(struct dav_tree tree, const char *path, struct dav_lock *lock,
                                  struct err *e);
MUST_USE bool dav_locking_release(struct dav_tree tree, const char *path, struct err *e);
