/* Inspects the database file from outside the store, on a read-only connection of its own. It works
 * with or without a running server, on any thread, and blocks. */
#pragma once

#include <stdatomic.h>

#include "store/db/db.h"

enum integrity { INTEGRITY_UNKNOWN, INTEGRITY_VALID, INTEGRITY_DAMAGED };

enum integrity_depth {
    CHECK_PAGES,      /* one table at a time, so that checkpoints are not held up for long */
    CHECK_EVERYTHING, /* also the indexes against their tables, in one transaction */
};

/* INTEGRITY_UNKNOWN if the file cannot be read, or once *is_cancelled (which may be NULL) is set.
 */
enum integrity integrity_check(const char *folder, enum integrity_depth depth,
                               atomic_bool *is_cancelled);

/* NULL on failure. The schema may be that of an earlier release, so any query may fail. */
struct db *inspection_open(const char *folder, struct arena *arena, struct err *e);
void inspection_close(struct db *db);
