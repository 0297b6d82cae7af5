/* A preview is a still of up to PREVIEW_SIDE pixels that every browser shows. It is made when it is
 * first asked for (jobs/previewer.h), and kept in the cache (app/maintenance/cache.h).
 *
 * The thumbnails of a photo that its owner has turned are made and kept in the same way, each from
 * the stored upright one. So a rotation shows at once, needs no original, and queues no job. */
#pragma once

#include "app/sharing/access.h"

enum preview_source {
    PREVIEW_NONE,      /* a video, or a file without thumbnails */
    PREVIEW_THUMBNAIL, /* the large thumbnail is all that there is, or that the viewer may have */
    PREVIEW_RENDERED,
};
enum preview_source preview_source_for(const struct viewer *viewer, const struct version *v);

struct preview {
    struct version version;
    struct blob source; /* what it is made from */
    const char *key;    /* in the cache */
    struct blob cached; /* its key is NULL if the preview has to be made */
};

const char *preview_key(struct arena *a, const struct version *v);

/* Looks up the preview of a photo that the viewer may see. Fails with ERR_NOT_FOUND if it can have
 * none, and with ERR_DENIED for a link that gives only thumbnails. */
MUST_USE bool preview_find(struct db *db, const struct viewer *viewer, const char *photo_id,
                           struct preview *preview, struct err *e);

/* Looks up the turned form of a stored thumbnail. The caller has checked that it may be seen. */
MUST_USE bool preview_find_turned(struct db *db, const struct stored_thumbnail *upright,
                                  enum variant variant, struct preview *preview, struct err *e);
