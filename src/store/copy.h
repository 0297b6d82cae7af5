/* A copy of the whole database in one file, as a backup holds it. */
#pragma once

#include "model/version.h"
#include "store/db.h"

/* Writes what this read step sees to a file that has that path only for a moment. *fd is the
 * caller's, also on failure, unless it is -1. */
MUST_USE bool copy_make(struct db *db, const char *path, int *fd, int64_t *size_bytes,
                        struct err *e);

MUST_USE bool copy_pages(struct db *db, struct db *copy, struct err *e); /* It does not sync. */

struct copy_file {
    struct blob blob;
    const char *photo_id;
    bool is_known_lost; /* the library had marked it payload_missing */
};

struct copy_contents {
    const char *library_id;
    struct copy_file *files; /* in order of their hashes, each key once */
    size_t count;
};

/* Neither changes the file, nor needs to write beside it. */
MUST_USE bool copy_read(const char *path, struct arena *a, struct copy_contents *contents,
                        struct err *e);
MUST_USE bool copy_check(const char *path, struct err *e); /* Every page and index. */

/* Sets `restored_ms` in the meta table, by which the library's first start knows that it was
 * restored. The copy may have any released schema. */
MUST_USE bool copy_mark_restored(const char *path, struct err *e);
