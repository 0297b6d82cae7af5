/* How much more an upload's sender may store: the owner's quota, and for a guest the budget of
 * their link as well. */
#pragma once

#include "model/version.h"
#include "store/db.h"

struct room {
    int64_t bytes;

    /* ERR_QUOTA, for a file that is larger. It tells a guest no figure of the owner's. */
    struct err refusal;
};

MUST_USE bool room_measure(struct db *db, const struct version *v, struct room *room,
                           struct err *e);
MUST_USE bool room_check(struct db *db, const struct version *v, struct err *e); /* For its size. */
