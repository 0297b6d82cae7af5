/* What the database knows of stored files: which are referred to, and which may go. */
#pragma once

#include "store/db.h"

MUST_USE bool files_add_original(struct db *db, const char *sha256, int64_t size_bytes,
                                 struct err *e);
MUST_USE bool files_is_referenced(struct db *db, const char *storage_key, bool *is_referenced,
                                  struct err *e);

/* A tombstone says that a file may have lost its last reference. `sha256` is of its original. */
struct tombstone {
    int64_t key;
    const char *storage_key;
};
MUST_USE bool tombstones_insert(struct db *db, const char *storage_key, const char *sha256,
                                struct err *e);
MUST_USE bool tombstones_include(struct db *db, const char *storage_key, bool *is_included,
                                 struct err *e);

/* Leaves out those that are pinned: a running job on the same bytes may be about to use the file.
 */
MUST_USE bool tombstones_list(struct db *db, struct tombstone *list, size_t most, size_t *count,
                              struct err *e);
MUST_USE bool tombstones_delete(struct db *db, const struct tombstone *tombstone, bool was_unlinked,
                                struct err *e);
