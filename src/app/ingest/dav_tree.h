/* The rules of an account's WebDAV tree.
 *
 * The tree records the paths under which the owner's apps have sent files. It is not a view of the
 * library: deleting, moving or overwriting a path never removes a photo. Paths take space in the
 * database, so each change that adds some is checked against the quota (quota.h). */
#pragma once

#include "app/ingest/path_ingest.h"
#include "store/ingest/dav_properties.h"

#define DAV_COPIED_MAX 10000                     /* paths, in one request */
#define DAV_DEAD_PROPERTIES_MAX_BYTES (16 * KIB) /* of one path */

struct dav_tree {
    struct db *db;
    struct blobs *blobs;
    int64_t owner_key;

    /* Text that holds the lock tokens that the client has sent, each between < and >; or NULL.
     * Every change is checked against the locks (dav_locking.h). */
    const char *tokens;
};

/* The values of a PUT's If-Match and If-None-Match headers. Either may be NULL. */
struct dav_conditions {
    const char *must_match;
    const char *must_differ;
};

/* What is at a path such as "Camera/a.jpg". "" is the root, a folder that always exists. After
 * ERR_NOT_FOUND, entry->key is 0 and entry->path is the parsed path. */
MUST_USE bool dav_tree_find(struct dav_tree tree, const char *path, struct path_entry *entry,
                            struct err *e);

/* The version that holds a file's bytes. It need not be the photo's current one, since the owner
 * may have replaced the photo. ERR_NOT_FOUND if the bytes were not kept, are lost or are deleted.
 */
MUST_USE bool dav_tree_find_version(struct dav_tree tree, const struct path_entry *file,
                                    struct version *v, struct err *e);

/* The folder above it must exist. */
MUST_USE bool dav_tree_make_folder(struct dav_tree tree, const char *path, struct err *e);

/* Makes an empty file and the folders above it, unless something is at the path. */
MUST_USE bool dav_tree_touch(struct dav_tree tree, const char *path, struct path_entry *entry,
                             bool *is_new, struct err *e);

/* Whether a file may be put at the path, to be asked before its bytes are taken. */
MUST_USE bool dav_tree_check_put(struct dav_tree tree, const char *path,
                                 struct dav_conditions conditions, struct path *parsed,
                                 struct err *e);

/* Checks that again, makes the folders above the file, and calls path_ingest_write. */
MUST_USE bool dav_tree_put(struct dav_tree tree, struct path_ingest *file,
                           struct dav_conditions conditions, bool *is_new, struct err *e);

struct dav_destination {
    const char *path;
    bool may_overwrite;
    bool is_new; /* out: nothing was there */
};

/* Both take along everything below a folder. A move makes the folders above its destination. */
MUST_USE bool dav_tree_move(struct dav_tree tree, const struct path_entry *from,
                            struct dav_destination *to, struct err *e);
MUST_USE bool dav_tree_delete(struct dav_tree tree, const char *path, struct err *e);

/* A copy is one more path for the same photo. The folder above its destination must exist. */
MUST_USE bool dav_tree_copy(struct dav_tree tree, const struct path_entry *from, bool is_deep,
                            struct dav_destination *to, struct err *e);

/* Stores entry->modified_ms, and sets or removes those dead properties in their order. */
MUST_USE bool dav_tree_patch(struct dav_tree tree, struct path_entry *entry,
                             struct dav_property_list changes, struct err *e);

/* The ETag of every folder in the tree, without the quotes. */
MUST_USE bool dav_tree_folder_etag(struct dav_tree tree, const char **etag, struct err *e);

/* The entry as a listing or HEAD shows it. A lost file stays listed, or a two-way sync would delete
 * its own copy. It gets another size, the oldest time and no checksums, so that a sync sends it
 * again. That size is never 0, which a client might copy back without asking for the bytes. */
struct path_entry dav_entry_as_listed(const struct path_entry *entry);

const char *dav_entry_etag(const struct path_entry *file); /* Without the quotes. */
