/* Writes what a PROPFIND or a PROPPATCH says about one path. */
#pragma once

#include "api/dav/dav.h"
#include "http/dav_xml.h"

/* What the entries of a listing have in common, valid for the current step. */
struct tree_facts {
    const char *folder_etag;
    int64_t restored_ms;
    struct dav_lock_list locks;
};
MUST_USE bool multistatus_read_facts(struct request *r, struct tree_facts *facts, struct err *e);

/* Adds the entry's <response> to r->stream. */
MUST_USE bool multistatus_add_entry(struct request *r, const struct tree_facts *facts,
                                    const struct path_entry *entry, const struct dav_body *asked,
                                    struct err *e);

/* Adds nothing for an empty `properties`, and releases it. */
void multistatus_add_propstat(struct buffer *xml, struct buffer *properties, int status);

bool property_is(const struct dav_element *property, const char *space, const char *name);
bool property_is_live(const struct dav_element *property); /* The server computes it. */
