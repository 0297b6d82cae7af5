/* A Live Photo's video, a RAW or a sidecar is stacked under its picture as a companion. It is a
 * photo like any other, scanned and kept, but has no tile, and is deleted with the picture.
 *
 * Since that hides it and can destroy it, a file becomes a companion only after the renderer has
 * read it, only on evidence (model/pairing.h), and only if its owner has done nothing with it. */
#pragma once

#include "model/pairing.h"
#include "store/db/db.h"

/* For a file that has just come to that path, or has been moved there. */
MUST_USE bool companions_pair_path(struct db *db, const struct path_entry *entry, struct err *e);

/* For a photo that has been rendered, restored or described by an import. */
MUST_USE bool companions_pair_photo(struct db *db, const struct version *v, struct err *e);

/* How much it matters that a file has no thumbnails. */
enum severity {
    SEVERITY_DEAD_LETTER,
    SEVERITY_NOTICE, /* a RAW or a sidecar whose picture may yet come: only its owner is told */
    SEVERITY_NONE,   /* a companion, or one whose picture is about to be read */
};

/* For a version whose render has failed for good, before its status changes. Updates `v`. */
MUST_USE bool companions_pair_unrendered(struct db *db, struct version *v, enum reason reason,
                                         enum severity *severity, struct err *e);

/* Whether a file that is neither a sidecar nor deleted shares that path's folder and stem. */
MUST_USE bool companions_has_subject(struct db *db, const struct path *path, bool *has,
                                     struct err *e);

/* Gives a companion its own tile, out of the trash if it only followed its picture there. `why` is
 * for its history. It does nothing to another photo. */
MUST_USE bool companion_part(struct db *db, struct version *v, const char *why, struct err *e);

/* Parts a companion that its owner is about to edit, file or share. */
MUST_USE bool companion_reveal(struct db *db, struct version *v, struct err *e);

/* Parts it for good, at its owner's request. It may be repeated. */
MUST_USE bool companion_detach(struct db *db, struct version *v, struct err *e);
