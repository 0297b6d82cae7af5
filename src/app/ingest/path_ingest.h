/* A file that arrives under a path: by WebDAV, an import or a watched folder. It takes the three
 * steps of app/ingest/commit.h, and is then remembered under that path, whatever became of it. What
 * the owner has deleted stays deleted. */
#pragma once

#include "app/ingest/commit.h"
#include "model/account.h"
#include "model/path.h"

struct path_ingest {
    /* The door gives the path, and may add `sha1` and `stamp`. path_ingest_write fills in the rest.
     */
    struct path_entry entry;

    /* The door streams into upload.storage_key. Afterwards,
     * upload.duplicate_of and was_deleted tell why nothing new was stored. */
    struct commit commit;
};

struct path_ingest path_ingest_new(struct arena *a, const struct user *owner,
                                   const struct path *path, const struct cause *cause);

/* Gives it the file's own time. An absurd one is remembered, but does not date the photo. */
void path_ingest_date(struct path_ingest *path_ingest, int64_t modified_ms);

/* `staged` is durable in quarantine. Follow it with commit_check. */
MUST_USE bool path_ingest_read(struct db *db, struct path_ingest *path_ingest, struct blob staged,
                               struct err *e);

/* Afterwards the database answers for the staged file. Of litter and of an empty file, only the
 * path is kept. New bytes under a known path are a new photo, and the old one stays. */
MUST_USE bool path_ingest_write(struct db *db, struct path_ingest *path_ingest, struct err *e);

/* Moves a file or a folder to where nothing is. A photo that was named after the file follows. */
MUST_USE bool path_ingest_move(struct db *db, const struct path_entry *entry, const struct path *to,
                               struct err *e);
