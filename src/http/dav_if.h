/* Parses WebDAV's If header (RFC 4918, section 10.4). It holds lists of conditions, such as
 *
 *     </dav/a.jpg> (<urn:lock:1> ["etag"]) (Not <DAV:no-lock>)
 *
 * and is true if all the conditions of one list are. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/err.h"

#define DAV_IF_CONDITIONS_MAX 64

struct dav_if_condition {
    const char *url; /* of the resource that it is about; NULL for the request's own */
    bool ends_list;
    bool is_negated;
    bool is_etag;
    const char *value; /* a lock token, or an ETag without its quotes */
};

struct dav_if {
    struct dav_if_condition conditions[DAV_IF_CONDITIONS_MAX];
    size_t count;
};

/* A header of NULL has no conditions. */
MUST_USE bool dav_if_parse(struct arena *a, const char *header, struct dav_if *parsed,
                           struct err *e);
