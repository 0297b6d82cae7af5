/* The table `paths`: each file and folder that has come by WebDAV, an import or a watched
 * folder. */
#pragma once

#include "model/path.h"
#include "store/db/db.h"

struct path_list {
    size_t most;
    struct path_entry *items;
    size_t count;
};

/* Sets entry->path even if it fails with ERR_NOT_FOUND. */
MUST_USE bool paths_find(struct db *db, const struct path *path, struct path_entry *entry,
                         struct err *e);

/* Lists the entries that follow that path in its folder, in byte order of their names. A name of ""
 * starts at the beginning. */
MUST_USE bool paths_list_after(struct db *db, const struct path *path, struct path_list *list,
                               struct err *e);

/* Lists all that is below a folder other than the root, at any depth. */
MUST_USE bool paths_list_below(struct db *db, const struct path *path, struct path_list *list,
                               struct err *e);

/* Whether these bytes have been sent under a name with this path's stem, in any folder. */
MUST_USE bool paths_has_same_name(struct db *db, const struct path *path, const char *sha256,
                                  bool *has, struct err *e);

/* Whether those bytes of that photo have been sent under any path. */
MUST_USE bool paths_have_photo(struct db *db, int64_t photo_key, const char *sha256, bool *have,
                               struct err *e);

/* Replaces what was under its path, and fills in the key and the file id. */
MUST_USE bool paths_save(struct db *db, struct path_entry *entry, struct err *e);

/* Both take along all that is below the path. Nothing may be at `to`. No photo changes. */
MUST_USE bool paths_move(struct db *db, const struct path *from, const struct path *to,
                         struct err *e);
MUST_USE bool paths_delete(struct db *db, const struct path *path, struct err *e);

/* Does nothing unless that entry still stands for the bytes of that SHA-256. */
MUST_USE bool paths_save_checksums(struct db *db, int64_t key, const char *sha256, const char *md5,
                                   const char *sha1, struct err *e);

/* An upper bound on the space that the owner's WebDAV paths take, with their properties, their
 * locks and the chunks of unfinished uploads. */
MUST_USE bool paths_cost(struct db *db, int64_t owner_key, int64_t *cost_bytes, struct err *e);

/* A number that changes whenever one of the owner's WebDAV paths does. */
MUST_USE bool paths_revision(struct db *db, int64_t owner_key, int64_t *revision, struct err *e);
