/* The reconciler and `fsck`: they compare the rows with the files and with each other, and move on
 * what is overdue. The library is covered by a series of batches, each of three steps. */
#pragma once

#include "app/maintenance/reconcile/batch.h"

/* On the loop. The caller then sets batch->cursor. */
struct batch *reconcile_batch_new(struct library *library, struct arena *arena,
                                  enum reconcile_kind kind);

MUST_USE bool reconcile_read(struct db *db, struct batch *batch, struct err *e);
void reconcile_check(struct batch *batch); /* On the disk pool. An unreadable file is a finding. */
MUST_USE bool reconcile_write(struct db *db, struct batch *batch, struct err *e);

bool reconcile_is_last(const struct batch *batch); /* Whether it has reached the library's end. */
