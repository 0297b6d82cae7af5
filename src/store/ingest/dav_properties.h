/* The table of WebDAV's dead properties. They move with their path, and are deleted with it. */
#pragma once

#include "model/path.h"
#include "store/db/db.h"

struct dav_property {
    const char *space; /* its namespace, such as "DAV:"; "" for none */
    const char *name;
    const char *xml; /* the whole element */
};

/* The "dead" properties of a path: those that a client has set and the server only keeps. */
struct dav_property_list {
    struct dav_property *items;
    size_t count;
};
#define DAV_DEAD_PROPERTIES_MAX 64

MUST_USE bool dav_properties_list(struct db *db, int64_t path_key, struct dav_property_list *list,
                                  struct err *e);

/* A property without `xml` is removed. */
MUST_USE bool dav_properties_save(struct db *db, const struct path_entry *entry,
                                  const struct dav_property *property, struct err *e);
MUST_USE bool dav_properties_copy(struct db *db, int64_t from_path_key, int64_t to_path_key,
                                  struct err *e);
MUST_USE bool dav_properties_measure(struct db *db, int64_t path_key, int64_t *count,
                                     int64_t *size_bytes, struct err *e);
