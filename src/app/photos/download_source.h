/* What a viewer gets who downloads a version: the original; or the original under its veil, if they
 * may not know the place; or, if it has no veil, the large thumbnail. */
#pragma once

#include "app/sharing/access.h"
#include "model/redaction.h"

enum download_kind { DOWNLOAD_ORIGINAL, DOWNLOAD_REDACTED, DOWNLOAD_THUMBNAIL };

struct download_source {
    enum download_kind kind;
    struct blob blob;
    struct redaction redaction; /* to apply to all that is read from the blob, unless it is empty */
    int64_t size_bytes;
    const char *filename;
    const char *content_type;
};

/* Fails with ERR_DENIED or ERR_NOT_FOUND, and a text for the viewer, if they get nothing. */
MUST_USE bool download_source_choose(struct db *db, const struct viewer *viewer,
                                     const struct version *v,
                                     struct download_source *download_source, struct err *e);

const char *download_source_etag(struct arena *a, const struct version *v,
                                 const struct download_source *download_source);
