/* The cache: files that are kept only to save work, such as previews. It holds at most
 * `cache_size`, and never takes the space that `min_free` keeps free. The least recently used files
 * go first. */
#pragma once

#include "app/library.h"

bool cache_can_hold(struct library *library, int64_t size_bytes); /* Blocks on the disk. */

/* Writes a file for cache_add, unless the cache or the disk has no room for it. Blocks on the disk.
 */
MUST_USE bool cache_write(struct library *library, struct blob file, const void *bytes,
                          struct err *e);

/* Records a file that cache_write has written, and drops others to make room. If its version has
 * been replaced, blocked or purged meanwhile, the file is removed instead. */
MUST_USE bool cache_add(struct db *db, struct library *library, const struct version *made_from,
                        struct blob file, struct err *e);

/* Drops files until the rest are within the limit, which shrinks as the disk fills. */
MUST_USE bool cache_trim(struct db *db, struct library *library, struct err *e);
