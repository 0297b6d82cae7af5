/* The table of WebDAV's locks. An account has few enough that its rules read them all. */
#pragma once

#include "store/db/db.h"

struct dav_lock {
    const char *token;
    const char *root; /* the locked path, as path_as_folder gives it */
    bool is_folder;
    bool is_deep; /* it covers all that is below its root */
    bool is_shared;
    const char *holder; /* the client's <owner> element, or "" */
    int64_t left_ms;
};

struct dav_lock_list {
    struct dav_lock *items;
    size_t count;
};

/* Those that have not expired. */
MUST_USE bool dav_locks_list(struct db *db, int64_t owner_key, struct dav_lock_list *list,
                             struct err *e);

/* Adds the lock, or sets a new time for the one with its token. */
MUST_USE bool dav_locks_save(struct db *db, int64_t owner_key, const struct dav_lock *lock,
                             struct err *e);
MUST_USE bool dav_locks_delete(struct db *db, const char *token, struct err *e);
MUST_USE bool dav_locks_delete_expired(struct db *db, struct err *e);
