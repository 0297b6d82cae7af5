/* The rules for which files go into a zip download. A zip is stored as a list of photos, which
 * grants nothing: each photo is checked again when its turn comes to be sent. */
#pragma once

#include "blob/blobs.h"
#include "model/version.h"
#include "store/sharing/zips.h"

struct zip_selection {
    struct zip zip;       /* only the title and the photos are set */
    int64_t *sizes_bytes; /* one for each photo */
};

/* Selects and measures the photos in the JSON array `ids`, or those of an album. For a link, giving
 * neither selects all that it shows. Photos that the viewer may not see are skipped. */
MUST_USE bool zip_select(struct db *db, const struct viewer *viewer, const json_t *ids,
                         const char *album_id, struct zip_selection *selection, struct err *e);

/* Fails if the zip needs originals from the bucket, and that does not answer. A zip that has begun
 * can only break off, without a reason. Like blob_open, this may have to wait for a fetch. */
MUST_USE bool zip_check_bucket(struct db *db, struct blobs *blobs, const struct zip *zip,
                               struct err *e);

/* These store the selection as a new zip of zip->holder, or add it to a zip that was found. */
MUST_USE bool zip_create(struct db *db, struct zip *zip, const struct zip_selection *selection,
                         struct err *e);
MUST_USE bool zip_extend(struct db *db, struct zip *zip, const struct zip_selection *selection,
                         struct err *e);

/* A position among a zip's files. Each of the viewer's own photos is followed by its companions. */
struct zip_cursor {
    struct zip zip;
    size_t next;        /* an index into zip.photo_keys */
    int64_t parent_key; /* the photo whose companions come next, or 0 */
    int64_t last_companion_key;
};

bool zip_has_more(const struct zip_cursor *cursor);

/* Moves on by one position, and sets v->key to 0 if there is no file to send for it. It fails with
 * ERR_NOT_FOUND if the viewer may no longer see the photo, and the caller can then go on. */
MUST_USE bool zip_next_file(struct db *db, const struct viewer *viewer, struct zip_cursor *cursor,
                            struct version *v, struct err *e);
