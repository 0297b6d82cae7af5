/* Where every door ends: bytes that are durable in quarantine become an accepted upload.
 *
 * It takes three steps, each on its own thread, because an owner who sends bytes that they have
 * already may be sending the only good copy. */
#pragma once

#include "blob/blobs.h"
#include "store/db/db.h"

struct commit {
    /* In: transferred, with its hash. A door that took all the bytes in one request leaves the key
     * 0, and no row is made for a duplicate. Out: as it now stands, with `duplicate_of` if the
     * owner had the bytes, or rejected if they are not the ones promised. */
    struct version upload;
    bool rehashes;              /* in: the bytes came in an earlier request */
    const char *claimed_sha256; /* in, or NULL */
    bool is_unattended;         /* in: a sync or an import, which brings back nothing deleted */
    bool needs_same_name;       /* in: a duplicate must have the name too, as a sidecar's does */
    bool is_distinct;           /* in: a new photo, even if the owner has or had these bytes */

    bool was_committed_before; /* out: someone else was quicker, and nothing was done */
    bool was_deleted; /* and so dropped; with `duplicate_of` if that photo is still in the trash */
    bool was_restored;
    bool was_repaired;

    enum blob_state stored;
    struct version duplicate;
    bool is_duplicate_intact;
};

MUST_USE bool commit_read(struct db *db, struct commit *c, struct err *e);
MUST_USE bool commit_check(struct blobs *blobs, struct commit *c, struct err *e);

/* Afterwards the database answers for the file: by a row, or by a tombstone. */
MUST_USE bool commit_write(struct db *db, struct commit *c, struct err *e);
