/* The veil of each version that has one. */
#pragma once

#include "model/redaction.h"
#include "model/version.h"
#include "store/db/db.h"

/* A veil that is empty, or does not fit the file, leaves the version with none. */
MUST_USE bool redactions_replace(struct db *db, const struct version *v, struct redaction redaction,
                                 struct err *e);

/* It is sound, or else empty. */
MUST_USE bool redactions_find(struct db *db, const struct version *v, struct redaction *redaction,
                              struct err *e);
