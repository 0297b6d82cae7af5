/* The redaction of each version that has one (model/redaction.h). The table is named `veils`. */
#pragma once

#include "model/redaction.h"
#include "model/version.h"
#include "store/db/db.h"

/* If the redaction is empty or does not fit the file, the version is left without one. */
MUST_USE bool redactions_replace(struct db *db, const struct version *v, struct redaction redaction,
                                 struct err *e);

/* A stored redaction that is not valid for the file comes back empty. */
MUST_USE bool redactions_find(struct db *db, const struct version *v, struct redaction *redaction,
                              struct err *e);
