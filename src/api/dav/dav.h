/* WebDAV: a tree of the paths that an owner's apps have sent. It is a memory of what came, not a
 * view of the library, so nothing that is done to it removes a photo. */
#pragma once

#include "api/handlers.h"
#include "model/path.h"

#define DAV_XML_TYPE "application/xml; charset=utf-8"
#define DAV_XML_HEAD "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"

/* What is at the request's path. The root is a folder; with dav_look, a key of 0 means nothing. */
MUST_USE bool dav_look(struct request *r, struct path_entry *entry, struct err *e);
MUST_USE bool dav_find(struct request *r, struct path_entry *entry, struct err *e);

/* The entry as a listing or HEAD shows it. A lost file stays listed, or a two-way sync would delete
 * its own copy. It gets another size, the oldest time and no checksums, so that a sync sends it
 * again. That size is never 0, which a client might copy back without asking for the bytes. */
struct path_entry dav_as_listed(const struct path_entry *entry);

/* Runs a write step that may add paths, and fails if they take the caller past their quota. */
MUST_USE bool dav_within_quota(struct request *r, step_fn *change, struct err *e);

/* Makes the folders above the path that are missing. */
MUST_USE bool dav_make_parents(struct request *r, const struct path *path, struct err *e);

const char *dav_href(struct arena *a, const struct path_entry *entry); /* Only ASCII, no markup. */
const char *dav_etag(const struct path_entry *file);                   /* Without the quotes. */
