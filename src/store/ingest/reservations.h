/* What guests have announced through tus and have not sent. The counters of an account and of a
 * link include these bytes, since triggers charge an upload's whole size when it is reserved. */
#pragma once

#include "store/db/db.h"

struct unsent {
    int64_t bytes;      /* through any link of the account */
    int64_t link_bytes; /* through the one link that was asked about */
    int64_t link_files; /* uploads through that link of which no byte has come */
};

/* Leaves out the uploads of one guest. That guest's key and the link's may each be 0 for none. */
MUST_USE bool reservations_measure_unsent(struct db *db, int64_t owner_key, int64_t link_key,
                                          int64_t except_guest_key, struct unsent *unsent,
                                          struct err *e);
