/* What the WebDAV handlers share. The rules of the tree are in app/ingest/dav_tree.h. The tree is
 * served twice: at /dav/, and for Nextcloud's apps at /remote.php/dav/files/USER/. */
#pragma once

#include "api/handlers.h"
#include "app/ingest/dav_locking.h"

#define DAV_XML_TYPE "application/xml; charset=utf-8"
#define DAV_XML_HEAD "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
#define OWNCLOUD "http://owncloud.org/ns"
#define NEXTCLOUD "http://nextcloud.org/ns"
#define MULTISTATUS_HEAD \
    DAV_XML_HEAD "<D:multistatus xmlns:D=\"DAV:\" xmlns:oc=\"" OWNCLOUD "\" xmlns:nc=\"" NEXTCLOUD \
                 "\">\n"
#define MULTISTATUS_TAIL "</D:multistatus>\n"

/* The caller's tree, valid for the current step. */
static inline struct dav_tree dav_tree_of(const struct request *r) {
    return (struct dav_tree){r->db, r->library->blobs, r->caller.user.key,
                             http_header(r->http, "If")};
}

/* The request's path in the tree. */
static inline const char *dav_path(const struct request *r) {
    return r->params[0] ? r->params[0] : "";
}

/* urls.c */

/* The URL path of a path in the tree. It is percent-encoded, so it needs no escaping in XML. */
const char *dav_href(struct request *r, const char *path);
const char *dav_href_of_entry(struct request *r, const struct path_entry *entry);

/* The path in the tree that a URL from a header names, or NULL if it names none. */
const char *dav_path_of_url(struct request *r, const char *url);
MUST_USE bool dav_parse_destination(struct request *r, struct dav_destination *to, struct err *e);

/* locks.c */

/* Fails with ERR_PRECONDITION if the request has an If header that is false. */
MUST_USE bool dav_check_if(struct request *r, struct err *e);
void dav_add_active_lock(struct buffer *xml, struct request *r, const struct dav_lock *lock);

/* files.c */

/* For an admit step: plans to take a file for that path, which becomes r->state. */
MUST_USE bool dav_admit_file(struct request *r, const char *path, struct dav_conditions conditions,
                             struct err *e);
MUST_USE bool dav_commit_file(struct request *r, struct dav_conditions conditions, struct err *e);
struct dav_conditions dav_conditions_of(const struct request *r);
void dav_reply_file_id(struct request *r, const struct path_entry *entry);

/* Reads a header that announces a file's size. *bytes is -1 without it. */
MUST_USE bool dav_parse_size(struct request *r, const char *header, int64_t *bytes, struct err *e);
