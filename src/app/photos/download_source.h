/* What a viewer gets who downloads a version: the original; or the original under its veil, if they
 * may not know the place; or, if it has no veil, the large thumbnail. */
#pragma once

#include "app/sharing/access.h"
#include "model/redaction.h"

enum offer_kind { OFFER_ORIGINAL, OFFER_VEILED, OFFER_THUMBNAIL };

struct offer {
    enum offer_kind kind;
    struct blob blob;
    struct veil veil; /* to apply to all that is read from the blob, unless it is empty */
    int64_t size_bytes;
    const char *filename;
    const char *content_type;
};

/* Fails with ERR_DENIED or ERR_NOT_FOUND, and a text for the viewer, if they get nothing. */
MUST_USE bool offer_make(struct db *db, const struct viewer *viewer, const struct version *v,
                         struct offer *offer, struct err *e);

const char *offer_etag(struct arena *a, const struct version *v, const struct offer *offer);
