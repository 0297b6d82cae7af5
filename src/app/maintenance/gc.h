/* Removes files. It runs on the writer, where no reference can appear between the check and the
 * removal. */
#pragma once

#include "blob/blobs.h"
#include "store/db/db.h"

/* Takes away what has a tombstone and no reference, unless a backup has pinned the files. The
 * transaction must hold no other change: an unlink cannot be rolled back. */
MUST_USE bool gc_clear_tombstones(struct db *db, struct blobs *blobs, bool *has_more,
                                  struct err *e);
