/* Takes in a file that arrives under a path: by WebDAV, an import or a watched folder. The file
 * goes through the three steps of commit.h, and its path is then recorded whether or not the bytes
 * were stored. A photo that the owner has deleted stays deleted. */
#pragma once

#include "app/ingest/commit.h"
#include "model/account.h"
#include "model/path.h"

struct path_ingest {
    /* The caller may add `md5`, `sha1` and `fingerprint`. path_ingest_write fills in the rest. */
    struct path_entry entry;

    /* The caller writes the bytes to upload.storage_key. After path_ingest_write,
     * upload.duplicate_of and was_deleted tell why nothing new was stored. */
    struct commit commit;
};

struct path_ingest path_ingest_new(struct arena *a, const struct user *owner,
                                   const struct path *path, const struct cause *cause);

/* Sets the file's modification time. An impossible one is recorded, but does not date the photo. */
void path_ingest_date(struct path_ingest *file, int64_t modified_ms);

/* `staged` is durable in quarantine. Follow it with commit_check. */
MUST_USE bool path_ingest_read(struct db *db, struct path_ingest *file, struct blob staged,
                               struct err *e);

/* Calls commit_write and records the path. Of a junk file or an empty file, only the path is kept.
 * New bytes under a known path make a new photo, and the old photo stays. */
MUST_USE bool path_ingest_write(struct db *db, struct path_ingest *file, struct err *e);

/* Moves a file or a folder to a free path. A photo that was named after the file is renamed too. */
MUST_USE bool path_ingest_move(struct db *db, const struct path_entry *entry, const struct path *to,
                               struct err *e);
