/* The one way in which a version changes its status. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Checks the move against the state table, then stores `v` with the new status, and appends its
 * event and a line of history. A reason needs a note, which the owner sees. */
MUST_USE bool transition(struct db *db, struct version *v, enum move move, enum reason reason,
                         const char *note, struct err *e);

/* The payload of an event about `v`, which the caller owns. */
json_t *event_payload(struct db *db, const struct version *v, enum status previous);
