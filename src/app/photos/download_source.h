/* Decides which stored file answers a request for an original or a thumbnail.
 *
 * A viewer who may know where a photo was taken downloads the original. Any other viewer gets the
 * original with its location data redacted or, if it cannot be redacted, the large thumbnail. */
#pragma once

#include "app/sharing/access.h"
#include "model/redaction.h"

enum download_kind { DOWNLOAD_ORIGINAL, DOWNLOAD_REDACTED, DOWNLOAD_THUMBNAIL };

struct download_source {
    enum download_kind kind;
    struct blob blob;
    struct redaction redaction; /* for DOWNLOAD_REDACTED: to apply to all that is read from blob */
    int64_t size_bytes;
    const char *filename;
    const char *content_type;
    bool is_safe_to_show; /* a browser may display it, since it cannot hold a script */
};

#define CURRENT_VERSION (-1)

/* Finds a version of a photo that the viewer may see. Only the owner may ask for one by number. */
MUST_USE bool download_find_version(struct db *db, const struct viewer *viewer,
                                    const char *photo_id, int64_t number, struct version *v,
                                    struct err *e);

/* If the viewer gets nothing, it fails with ERR_DENIED or ERR_NOT_FOUND and a message for them. */
MUST_USE bool download_source_choose(struct db *db, const struct viewer *viewer,
                                     const struct version *v, struct download_source *source,
                                     struct err *e);

/* Whether download_source_choose would succeed. It seldom needs a query, so lists can call it. */
bool download_is_available(struct db *db, const struct viewer *viewer, const struct version *v);

const char *download_source_etag(struct arena *a, const struct version *v,
                                 const struct download_source *source);

/* Finds a thumbnail that is served, of a photo that the viewer may see. */
MUST_USE bool download_find_thumbnail(struct db *db, const struct viewer *viewer,
                                      const char *photo_id, enum variant variant,
                                      struct stored_thumbnail *thumbnail, struct err *e);
