/* Parses the XML bodies of WebDAV requests (RFC 4918), and escapes text for the answers. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/err.h"

#define DAV_PROPERTIES_MAX 64
#define DAV_ELEMENT_MAX_BYTES (4 * KIB)

struct dav_element {
    const char *space; /* its namespace, such as "DAV:"; "" for none */
    const char *name;
    const char *xml;  /* all of it; NULL below a <remove> */
    const char *text; /* the start of its text */
};

/* What the body of a PROPFIND, a PROPPATCH or a LOCK says. An empty body says nothing. */
struct dav_body {
    struct dav_element properties[DAV_PROPERTIES_MAX]; /* the children of every <prop> */
    size_t count;

    bool wants_only_names;
    bool wants_shared_lock;
    const char *lock_holder; /* the <owner> element, or "" */
};

/* Each element that is kept declares its own namespaces, so it may be put into any document. */
MUST_USE bool dav_xml_parse(struct arena *a, const char *bytes, size_t size, struct dav_body *body,
                            struct err *e);

/* Adds any bytes as text that is fit for an element or a quoted attribute. */
void dav_xml_add_text(struct buffer *xml, struct arena *a, const char *text);

/* Adds an empty element with a name that dav_xml_parse has read. */
void dav_xml_add_name(struct buffer *xml, const char *space, const char *name);
