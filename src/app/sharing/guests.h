/* What follows when a guest's upload is accepted. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Puts it into the link's album, and tells the owner. If the owner has these bytes as `twin`, it
 * still goes the whole way of an upload, so that the guest can tell no difference by its answers or
 * their timing; but it is tucked under the twin, and the owner's timeline keeps one tile. */
MUST_USE bool guest_upload_accepted(struct db *db, struct version *v,
                                    const struct version *duplicate, struct err *e);
