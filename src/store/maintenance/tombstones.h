/* A tombstone says that a file may have no reference, now or soon. Triggers write one for each
 * reference that goes, and a job writes one for each file that it is about to make. */
#pragma once

#include "store/db/db.h"

struct tombstone {
    const char *storage_key;
    bool is_orphan; /* nobody knows the file, so it is set aside and not unlinked */
};

/* While a job runs on the original with that hash, which may be NULL, the file is pinned. */
MUST_USE bool tombstones_insert(struct db *db, const char *storage_key, const char *sha256,
                                struct err *e);
MUST_USE bool tombstones_insert_orphan(struct db *db, const char *storage_key, struct err *e);

MUST_USE bool tombstones_has(struct db *db, const char *storage_key, bool *has, struct err *e);

/* A tombstone that found no file is remembered for a day, since a job that has lost its lease, and
 * so its pin, may yet write the file. */
MUST_USE bool tombstones_remember(struct db *db, const char *storage_key, struct err *e);
MUST_USE bool tombstones_had(struct db *db, const char *storage_key, bool *had, struct err *e);

/* Leaves out those that are pinned. */
MUST_USE bool tombstones_list(struct db *db, struct tombstone *list, size_t most, size_t *count,
                              struct err *e);

/* All of that key: the file has gone, or has a reference. */
MUST_USE bool tombstones_delete(struct db *db, const char *storage_key, bool is_gone,
                                struct err *e);

/* Puts them behind all others, so that a file that will not go holds up no other. */
MUST_USE bool tombstones_postpone(struct db *db, const char *storage_key, struct err *e);
