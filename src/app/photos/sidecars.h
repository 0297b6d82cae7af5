/* Applies the values of sidecars. An XMP file that joins or leaves a picture needs no call, because
 * store/photos/sidecars.h follows a photo's companions by itself. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Call it when an XMP file arrives with the same bytes as `stored`. If its editor has gone back to
 * an earlier state, that state becomes the latest again. It does nothing for other files. */
MUST_USE bool sidecar_note_resent(struct db *db, struct version *stored, struct err *e);

/* Each field that `values` sets replaces what an earlier import gave. The owner's edits and the
 * photo's XMP files still lie above them. `current` is updated in place. */
MUST_USE bool sidecar_import(struct db *db, struct version *current,
                             const struct sidecar_values *values, struct err *e);

/* The same for values from a backup. They only fill gaps, since any import came later. */
MUST_USE bool sidecar_restore(struct db *db, struct version *current,
                              const struct sidecar_values *values, struct err *e);
