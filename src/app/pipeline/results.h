/* What the result of a stage does to its version. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* The bytes must be at `storage_key` already. */
MUST_USE bool result_clean(struct db *db, struct version *v, const char *signatures,
                           const char *storage_key, struct err *e);

/* Rejects or blocks the version, and blocks every stored version that has the same bytes. */
MUST_USE bool result_infected(struct db *db, struct version *v, const char *signatures,
                              const char *malware_name, struct err *e);

/* The thumbnails must be stored already. */
MUST_USE bool result_rendered(struct db *db, struct version *v, const struct picture *picture,
                              const struct description *description, int64_t revision,
                              const struct blob thumbnails[VARIANT_COUNT], struct err *e);

/* A render that fails may still have learnt what kind of file it is, and its metadata. */
MUST_USE bool result_identified(struct db *db, struct version *v, const struct picture *found,
                                const struct description *description, struct err *e);

/* For the metadata stage. `failure` is none, or the permanent one at which the reading stopped. */
MUST_USE bool result_read_again(struct db *db, struct version *v, const struct picture *found,
                                const struct description *description,
                                const struct failure *failure, struct err *e);

/* Ends the version's jobs, and drops all that its stages have made. The caller then saves `v`. */
MUST_USE bool results_discard(struct db *db, struct version *v, struct err *e);
