/* Makes and reads copies of the whole database in one file, as a backup holds them. */
#pragma once

#include "model/version.h"
#include "store/maintenance/lineage.h"

/* Writes what this read step sees to a file without a name: in that folder, or in a temporary
 * folder if that one is full or read-only. *fd is the caller's, and -1 on failure. */
MUST_USE bool copy_make(struct db *db, const char *folder, int *fd, int64_t *size_bytes,
                        struct err *e);

MUST_USE bool copy_pages(struct db *db, struct db *copy, struct err *e); /* It does not sync. */

struct copy_file {
    struct blob blob;
    const char *photo_id;
    bool is_known_lost; /* the library had marked it payload_missing */
};

struct copy_contents {
    struct lineage lineage;
    struct copy_file *files; /* in order of their hashes, each key once */
    size_t count;
};

/* The functions below neither change the copy nor write any file beside it. */
struct db *copy_open(const char *path, struct arena *a, struct err *e); /* NULL on failure. */
void copy_close(struct db *copy);                                       /* It may be NULL. */

/* Like copy_open, but always in today's schema: an older copy is migrated in a temporary file. */
struct db *copy_open_migrated(const char *path, struct arena *a, struct err *e);

MUST_USE bool copy_read_lineage(const char *path, struct arena *a, struct lineage *lineage,
                                struct err *e);
MUST_USE bool copy_read(const char *path, struct arena *a, struct copy_contents *contents,
                        struct err *e);
MUST_USE bool copy_check(const char *path, struct err *e); /* Checks every page and index. */
