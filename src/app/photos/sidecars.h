/* Applies the values of a sidecar that the library does not keep as a file. An XMP companion needs
 * no call: store/photos/sidecars.h follows a photo's companions by itself. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Each field that `values` sets replaces what an earlier import gave. The owner's edits and the
 * photo's XMP files still lie above them. `current` is updated in place. */
MUST_USE bool sidecar_import(struct db *db, struct version *current,
                             const struct sidecar_values *values, struct err *e);

/* The same for values from a backup. They only fill gaps, since any import came later. */
MUST_USE bool sidecar_restore(struct db *db, struct version *current,
                              const struct sidecar_values *values, struct err *e);
