/* What the WebDAV handlers share. The rules of the tree are in app/ingest/dav_tree.h. */
#pragma once

#include "api/handlers.h"
#include "app/ingest/dav_tree.h"

#define DAV_XML_TYPE "application/xml; charset=utf-8"
#define DAV_XML_HEAD "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"

/* The caller's tree, valid for the current step. */
static inline struct dav_tree dav_tree_of(const struct request *r) {
    return (struct dav_tree){r->db, r->library->blobs, r->caller.user.key};
}

/* The request's path below /dav/. */
static inline const char *dav_path(const struct request *r) {
    return r->params[0] ? r->params[0] : "";
}

/* The entry's URL path. It is percent-encoded, so it needs no escaping in XML. */
const char *dav_href(struct arena *a, const struct path_entry *entry);
