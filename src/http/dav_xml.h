/* Parses the XML bodies of WebDAV requests (RFC 4918), and escapes text for the answers. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/err.h"

#define DAV_PROPERTIES_MAX 64

struct dav_property {
    const char *space; /* its namespace, such as "DAV:"; "" for none */
    const char *name;
    const char *value; /* its text */
};

struct dav_properties {
    struct dav_property items[DAV_PROPERTIES_MAX];
    size_t count;
};

/* The children of every <prop> in a PROPFIND or a PROPPATCH. An empty body names none. */
MUST_USE bool dav_xml_parse(struct arena *a, const char *body, size_t size,
                            struct dav_properties *properties, struct err *e);

/* Adds any bytes as text that is fit for an element or a quoted attribute. */
void dav_xml_add_text(struct buffer *xml, struct arena *a, const char *text);
