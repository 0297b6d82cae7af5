/* The veil of each version that has one. */
#pragma once

#include "model/redaction.h"
#include "model/version.h"
#include "store/db/db.h"

/* A veil that is empty, or does not fit the file, leaves the version with none. */
MUST_USE bool veils_replace(struct db *db, const struct version *v, struct veil veil,
                            struct err *e);

/* It is sound, or else empty. */
MUST_USE bool veils_find(struct db *db, const struct version *v, struct veil *veil, struct err *e);
