/* Which originals are on the disk, and which live in the bucket alone. */
#pragma once

#include "store/replica/replica_originals.h"

/* Goes through the local originals, the most recently used first, and lists those beyond the first
 * limit_bytes that may leave: the bucket has them, and a snapshot taken since then. If the list
 * stays empty, *local_bytes is the size of all local originals. */
MUST_USE bool evictions_list_excess(struct db *db, int64_t limit_bytes, struct original_list *list,
                                    int64_t *local_bytes, struct err *e);

/* Those that the bucket has, the most recently used first. */
MUST_USE bool evictions_list_evicted(struct db *db, struct original_list *list, struct err *e);

/* Sets the flag only if the original may still leave. */
MUST_USE bool evictions_mark(struct db *db, const char *sha256, struct err *e);
MUST_USE bool evictions_unmark(struct db *db, const char *sha256, struct err *e);
MUST_USE bool evictions_note_use(struct db *db, const char *sha256, struct err *e);
MUST_USE bool evictions_count(struct db *db, int64_t *count, int64_t *size_bytes, struct err *e);
MUST_USE bool evictions_exist(struct db *db, bool *exist, struct err *e);

/* Looks originals up from any thread, outside the store's steps. It has a connection of its own,
 * and sees what is committed. */
struct original_finder;
struct original_finder *original_finder_open(const char *folder, struct err *e);
void original_finder_close(struct original_finder *finder);
MUST_USE bool original_finder_find(struct original_finder *finder, const char *sha256,
                                   struct original *original, struct err *e);
