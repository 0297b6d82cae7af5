/* Keeps the layer of values that a photo has from its sidecars. It is derived from what `import`
 * has read from JSON and CSV files and, above that, from the XMP files among the photo's
 * companions. An XMP file's values are the metadata of its own version. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Zeroes *values if nothing was imported for the photo. */
MUST_USE bool sidecars_find_imported(struct db *db, int64_t photo_key,
                                     struct sidecar_values *values, struct err *e);

/* Replaces the imported values, and brings `current` and its photo's row up to date. */
MUST_USE bool sidecars_save_imported(struct db *db, struct version *current,
                                     const struct sidecar_values *values, struct err *e);

/* For a photo whose own file has been read again, since the layer depends on its capture time. */
MUST_USE bool sidecars_outdate(struct db *db, int64_t photo_key, struct err *e);

/* Derives the layer again for each photo whose companions have changed, as triggers have noted. It
 * is called before each commit. */
MUST_USE bool sidecars_refresh(struct db *db, struct err *e);
