/* Which stored files the database refers to, for the garbage collector and the reconciler. */
#pragma once

#include "store/db/db.h"

MUST_USE bool files_add_original(struct db *db, const char *sha256, int64_t size_bytes,
                                 struct err *e);
MUST_USE bool files_is_referenced(struct db *db, const char *storage_key, bool *is_referenced,
                                  struct err *e);

/* These add to the list, which starts zeroed. A shard is as in blob/blobs.h. */
struct key_list {
    const char **keys;
    size_t count;
    size_t capacity;
};
MUST_USE bool files_list_shard(struct db *db, int shard, struct key_list *list, struct err *e);
MUST_USE bool files_list_quarantine(struct db *db, struct key_list *list, struct err *e);

/* Adds the orphans that are already on their way to lost+found. */
MUST_USE bool files_list_orphans(struct db *db, struct key_list *list, struct err *e);
