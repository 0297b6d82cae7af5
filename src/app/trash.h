/* Deleting photos. Each call takes the photo's current version, and may be repeated. */
#pragma once

#include "model/version.h"
#include "store/db.h"

MUST_USE bool trash_put(struct db *db, struct version *current, struct err *e);
MUST_USE bool trash_restore(struct db *db, struct version *current, struct err *e);

/* For good, with all its versions. Files go once nothing else refers to them. */
MUST_USE bool trash_purge(struct db *db, struct version *current, struct err *e);
