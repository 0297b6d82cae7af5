/* What the result of a scan or a render does to its version. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* The bytes must be at `storage_key` already. */
MUST_USE bool result_clean(struct db *db, struct version *v, const char *signatures,
                           const char *storage_key, struct err *e);

/* It also blocks what is stored with the same bytes. */
MUST_USE bool result_infected(struct db *db, struct version *v, const char *signatures,
                              const char *malware_name, struct err *e);

/* The thumbnails must be stored already. */
MUST_USE bool result_rendered(struct db *db, struct version *v, const struct picture *picture,
                              const struct description *description, int64_t revision,
                              const struct blob renditions[VARIANT_COUNT], struct err *e);

/* A render that fails may still have learnt what kind of file it is, and when it was taken. */
MUST_USE bool result_identified(struct db *db, struct version *v, const struct picture *found,
                                struct err *e);
