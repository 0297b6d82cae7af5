/* The files in cache/, in the order of their last use. A row goes when its version is replaced,
 * blocked or purged, and leaves a tombstone for its file. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* The file may be gone all the same, since anyone may empty a cache. */
MUST_USE bool cached_files_find(struct db *db, const char *storage_key, struct blob *file,
                                struct err *e);

/* Both make it the most recently used. */
MUST_USE bool cached_files_insert(struct db *db, int64_t version_key, struct blob file,
                                  struct err *e);
MUST_USE bool cached_files_touch(struct db *db, const char *storage_key, struct err *e);

MUST_USE bool cached_files_sum(struct db *db, int64_t *size_bytes, struct err *e);

/* Drops the least recently used, and gives its size; 0 if there was none. */
MUST_USE bool cached_files_drop_oldest(struct db *db, int64_t *size_bytes, struct err *e);
