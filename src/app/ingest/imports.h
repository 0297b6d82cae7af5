/* What `import` reports for a file. import_details.h has how it applies a photo's details. */
#pragma once

#include "app/ingest/path_ingest.h"
#include "model/version.h"
#include "store/db/db.h"

/* What the library has of a file: `stored` or `scanning`; or, with a `why` for a person, `absent`,
 * `damaged`, `refused`, `deleted` or `ignored`. */
struct import_state {
    const char *name;
    const char *why;
    const char *photo_id; /* or NULL */
};
extern const struct import_state import_absent, import_purged;

struct import_state import_state_of(struct arena *a, const struct version *v);
MUST_USE bool import_state_of_path(struct db *db, const struct path_entry *entry,
                                   struct import_state *state, struct err *e);

/* Also finds the version with those bytes. v->key is 0 if there is none. */
MUST_USE bool import_state_of_hash(struct db *db, int64_t owner_key, const char *sha256,
                                   struct version *v, struct import_state *state, struct err *e);

/* Hashes the stored file before it says `stored`. Blocks on the disk. */
struct import_state import_state_on_disk(struct blobs *blobs, struct arena *a,
                                         const struct version *v);

/* Call it before path_ingest_write for a file that the owner wants back. The file is then stored
 * even if they have deleted it for good, and its photo is restored if that is in the trash. */
MUST_USE bool import_allow_deleted(struct db *db, struct path_ingest *file, struct err *e);
