/* The garbage collector removes stored files that no row refers to. It runs on the writer, so that
 * no reference can appear between its check and the removal. */
#pragma once

#include "blob/blobs.h"
#include "store/db/db.h"

/* Removes the files that have a tombstone and no reference, unless a backup has pinned them. The
 * transaction must hold no other change, because an unlink cannot be rolled back. */
MUST_USE bool gc_clear_tombstones(struct db *db, struct blobs *blobs, bool *has_more,
                                  struct err *e);
