/* A tombstone says that a stored file may have no row that refers to it, now or soon. Triggers
 * write one for each reference that is deleted, and a job writes one for each file that it is about
 * to make. The garbage collector (app/maintenance/gc.h) works through them. */
#pragma once

#include "store/db/db.h"

struct tombstone {
    const char *storage_key;
    bool is_orphan; /* no row ever knew the file, so it goes to lost+found */
};

/* The tombstone is pinned, and so left alone, while a job runs on an original with the hash
 * `sha256`. That may be NULL. */
MUST_USE bool tombstones_insert(struct db *db, const char *storage_key, const char *sha256,
                                struct err *e);
MUST_USE bool tombstones_insert_orphan(struct db *db, const char *storage_key, struct err *e);

MUST_USE bool tombstones_has(struct db *db, const char *storage_key, bool *has, struct err *e);

/* A tombstone whose file did not exist is remembered for a day, because a job that has lost its
 * lease may still write that file. tombstones_had tells whether a key is remembered. */
MUST_USE bool tombstones_remember(struct db *db, const char *storage_key, struct err *e);
MUST_USE bool tombstones_had(struct db *db, const char *storage_key, bool *had, struct err *e);

/* Lists the oldest tombstones that are not pinned. */
MUST_USE bool tombstones_list(struct db *db, struct tombstone *list, size_t most, size_t *count,
                              struct err *e);

/* Deletes all tombstones of that key, once the file is gone or has turned out to be referenced. */
MUST_USE bool tombstones_delete(struct db *db, const char *storage_key, bool is_gone,
                                struct err *e);

/* Moves the key's oldest tombstone to the end of the queue, so that a file that cannot be removed
 * holds up no other. */
MUST_USE bool tombstones_postpone(struct db *db, const char *storage_key, struct err *e);
