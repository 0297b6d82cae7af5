/* Decides which snapshots of a bucket may go. It is a pure rule. */
#pragma once

#include "app/replica/snapshots.h"
#include "store/replica/replica_state.h"

/* A snapshot is foreign if this database did not make it and does not descend from it. That happens
 * when the database is old or restored, or a copy of the library runs elsewhere. The bucket may
 * then hold the only copy of what this database lacks. */
size_t pruning_count_foreign(const struct bucket_snapshots *listed,
                             const struct own_snapshots *own);

/* Returns, for each of `own`, whether backup_keep lets it go. While there is a foreign snapshot,
 * that is true only of those that were made after it. */
bool *pruning_choose(struct arena *a, const struct retention *policy,
                     const struct bucket_snapshots *listed, const struct own_snapshots *own);
