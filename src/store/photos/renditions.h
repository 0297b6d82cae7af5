/* Thumbnails. Two versions of one owner with the same bytes share their files. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Records those of v->revision, and drops the version's others. */
MUST_USE bool renditions_replace(struct db *db, const struct version *v,
                                 const struct blob renditions[VARIANT_COUNT], struct err *e);

MUST_USE bool renditions_find(struct db *db, const struct version *v, enum variant variant,
                              struct blob *rendition, struct err *e);

/* Those of any revision but v->revision. */
MUST_USE bool renditions_has_obsolete(struct db *db, const struct version *v, bool *has,
                                      struct err *e);
MUST_USE bool renditions_drop_obsolete(struct db *db, const struct version *v, struct err *e);
