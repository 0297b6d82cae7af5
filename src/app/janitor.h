/* Removes files. Both calls run on the writer, where no reference can appear between the check
 * and the removal. */
#pragma once

#include "blob/blobs.h"
#include "store/db.h"

/* Unlinks what has a tombstone and no reference. The transaction must hold no other change: an
 * unlink cannot be rolled back. */
MUST_USE bool janitor_clear_tombstones(struct db *db, struct blobs *blobs, bool *has_more,
                                       struct err *e);

/* Deletes unfinished uploads, and moves files that no row knows to lost+found. */
MUST_USE bool janitor_sweep_quarantine(struct db *db, struct blobs *blobs, struct err *e);
