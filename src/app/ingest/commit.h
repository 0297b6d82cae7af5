/* The commit that every kind of upload ends in: bytes that are durable in quarantine become an
 * accepted upload, or are merged into a photo that has the same bytes.
 *
 * It takes three steps: commit_read on a reader, commit_check on a disk thread, and commit_write on
 * the writer. The first two find the stored duplicate and hash its file, because if that file is
 * damaged, the new upload may be the only good copy and must not be dropped. */
#pragma once

#include "blob/blobs.h"
#include "store/db/db.h"

struct commit {
    /* In: the upload, with the status `transferred` and its hash. If all its bytes came in one
     * request, its key is 0, and a duplicate then gets no row. Out: the upload as it now stands. It
     * has `duplicate_of` if the owner had the bytes, and is rejected if they do not match a claimed
     * hash. */
    struct version upload;
    bool rehashes;              /* in: hash the file again; it came in an earlier request */
    const char *claimed_sha256; /* in, or NULL */
    bool is_unattended;         /* in: a sync or an import, which restores no deleted photo */
    bool needs_same_name;       /* in: a duplicate must also have the same name (sidecars) */
    bool is_distinct;           /* in: a new photo, even if the owner has or had these bytes */
    struct path path;           /* for app/ingest/upload_pairing.h; its name may be NULL */

    bool was_committed_before; /* out: another request committed it, and nothing was done */
    /* Out: the owner had deleted these bytes, so the upload was dropped. It has `duplicate_of` if
     * that photo is still in the trash. */
    bool was_deleted;
    bool was_restored; /* out: the duplicate was taken out of the trash */
    bool was_repaired; /* out: the duplicate's damaged file was replaced by this one */

    /* Passed from one step to the next. */
    enum blob_state stored;
    struct version duplicate;
    bool is_duplicate_intact;
};

MUST_USE bool commit_read(struct db *db, struct commit *c, struct err *e);
MUST_USE bool commit_check(struct blobs *blobs, struct commit *c, struct err *e);

/* Afterwards the file in quarantine has a row that refers to it, or a tombstone that removes it. */
MUST_USE bool commit_write(struct db *db, struct commit *c, struct err *e);
