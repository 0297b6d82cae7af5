/* How the databases of a library's snapshots descend from each other.
 *
 * A library's life is one history until it is restored. The restored library starts a new history,
 * which branches off the old one at the snapshot. Snapshots that the old history has after that
 * point hold what the restored library never had. No clock is involved: a position in a history is
 * the length of the audit trail, to which every backup adds a row. */
#pragma once

#include "store/db/db.h"

struct history_point {
    const char *history_id; /* "" for a library that was never restored */
    int64_t position;
};

struct lineage {
    const char *library_id;
    struct history_point *points; /* the database's own, then each at which it branched off */
    size_t count;
};

MUST_USE bool lineage_read(struct db *db, struct lineage *lineage, struct err *e);

/* Whether `later` is `earlier` itself, or has grown from it. */
bool lineage_descends_from(const struct lineage *later, const struct lineage *earlier);

/* Starts a new history at the database's present point. */
MUST_USE bool lineage_branch(struct db *db, struct err *e);
