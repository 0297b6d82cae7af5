/* A Live Photo's video, a RAW or a sidecar is stacked under its picture as a companion. It is a
 * photo like any other, scanned and kept, but has no tile, and is deleted with the picture.
 *
 * Pairing hides a file and can lead to its deletion. So a file becomes a companion only after the
 * renderer has read it, only on evidence (model/pairing.h), and only if its owner has not edited,
 * replaced or shared it, or added it to an album. */
#pragma once

#include "model/pairing.h"
#include "store/db/db.h"

/* Looks for pairs after a file has arrived at that path, or has been moved there. */
MUST_USE bool companions_pair_path(struct db *db, const struct path_entry *entry, struct err *e);

/* Looks for pairs after a photo has been rendered, restored, or given metadata by an import. */
MUST_USE bool companions_pair_photo(struct db *db, const struct version *v, struct err *e);

/* How much it matters that a file has no thumbnails. */
enum severity {
    SEVERITY_DEAD_LETTER, /* an ordinary failure, which the admin sees too */
    SEVERITY_NOTICE, /* a RAW or a sidecar whose picture may yet come: only its owner is told */
    SEVERITY_NONE,   /* a companion, or one whose picture is about to be read */
};

/* Looks for pairs after a render has failed permanently, and before the version's status changes.
 * It reads `v` again, and says how the failure should be reported. */
MUST_USE bool companions_pair_unrendered(struct db *db, struct version *v, enum reason reason,
                                         enum severity *severity, struct err *e);

/* Whether a file that is neither a sidecar nor deleted shares that path's folder and stem. */
MUST_USE bool companions_has_subject(struct db *db, const struct path *path, bool *has,
                                     struct err *e);

/* Whether a file that could be a companion is kept from it: it was detached, or is in use. */
MUST_USE bool companion_keeps_tile(struct db *db, const struct version *v, bool *keeps,
                                   struct err *e);

/* Unstacks a companion so that it has its own tile, and restores it if it is in the trash. `why`
 * goes into its history. It does nothing to a photo that is not a companion. */
MUST_USE bool companion_unstack(struct db *db, struct version *v, const char *why, struct err *e);

/* Unstacks a companion that its owner is about to edit, share or add to an album. */
MUST_USE bool companion_unstack_for_use(struct db *db, struct version *v, struct err *e);

/* Unstacks a companion at its owner's request, and keeps it from being paired again. It may be
 * repeated. Fails with ERR_CONFLICT for a photo that is not a companion. */
MUST_USE bool companion_detach(struct db *db, struct version *v, struct err *e);

/* Makes a file detached, whether or not it has been paired yet. An import or a restore says so only
 * after it has sent the file. */
MUST_USE bool companion_keep_apart(struct db *db, struct version *v, struct err *e);
