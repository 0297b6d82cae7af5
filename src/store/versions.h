/* Versions. Only app/transition.c may save one with a new status. */
#pragma once

#include "model/version.h"
#include "store/db.h"

/* Fills in the key and the number. Unless photo.key is set, it makes the photo too. */
MUST_USE bool versions_insert(struct db *db, struct version *v, struct err *e);

/* Stores all that can change, here and in the photo; ERR_CONFLICT if the status is not `was`. */
MUST_USE bool versions_save(struct db *db, struct version *v, enum status was, struct err *e);

MUST_USE bool versions_find(struct db *db, int64_t key, struct version *v, struct err *e);

/* The owner's committed, current, unrejected version with the same hash; twin->key may be 0. */
MUST_USE bool versions_find_twin(struct db *db, const struct version *v, struct version *twin,
                                 struct err *e);

MUST_USE bool versions_count_by_status(struct db *db, int64_t counts[STATUS_COUNT], struct err *e);
