/* Applies what `import` has read about a photo in a Takeout, a copy of iCloud or an export. It may
 * be repeated, and never undoes what the owner has done in between. */
#pragma once

#include "model/version.h"
#include "store/sharing/albums.h"

struct import_album {
    const char *title;
    struct album_details details; /* used only if the import makes the album */
};

struct import_details {
    /* These are a sidecar's values, which each import replaces. */
    struct sidecar_values values;

    /* Each of these is given once, so that the owner can take it back. */
    bool is_favourite;
    const struct import_album *albums; /* ends with a NULL title */
    bool keeps_tile;                   /* it must not be a companion */

    /* What the owner had edited in the library that was exported. They become edits here too. */
    struct sidecar_values edits;
};

MUST_USE bool import_details_apply(struct db *db, struct version *current,
                                   const struct import_details *details, struct err *e);
