/* Originals that have been evicted from the disk, and live in the bucket alone.
 *
 * Whoever reads an original calls blob_open as for any other file. If the original is evicted, that
 * gives its cached copy, or has one fetched and fails with an error for which blob_is_being_fetched
 * is true. The caller then waits (jobs/replica/fetching.h) and calls it again. An evicted original
 * never fails with ERR_NOT_FOUND, and blob_examine never calls it missing. If the bucket lacks it,
 * the error is ERR_GONE, since s3_url may only be wrong. */
#pragma once

#include "blob/blobs.h"

enum whereabouts {
    ON_DISK,         /* it is not evicted */
    IN_BUCKET,       /* it is, and the bucket has it */
    LOST_FROM_BUCKET /* it is, but the bucket that is set now was found to lack it */
};

/* These are called on any thread, and only if the original's own file is not there. */
struct blob_remote {
    bool (*locate)(void *context, const char *sha256, enum whereabouts *where, struct err *e);
    void *locate_context;

    /* Opens a copy that has just been fetched, or starts to fetch one and fails. NULL if there is
     * no bucket. */
    bool (*fetch)(void *context, struct blob original, int *fd, struct err *e);
    void (*on_cache_hit)(void *context, const char *sha256); /* NULL if `fetch` is */
    void *fetch_context;
};

struct blob_remote *blobs_remote(struct blobs *blobs); /* Set it up before other threads run. */

char *blob_key_of_fetched(struct arena *a, const char *sha256); /* Of the cached copy. */

/* Both set ERR_BUSY and return false. */
bool blob_fail_fetching(struct err *e);
bool blob_fail_unavailable(struct err *e, const char *cause);

bool blob_is_being_fetched(const struct err *e);
bool blob_is_unavailable(const struct err *e); /* It cannot be fetched just now. */

/* Finds out whether the bucket answers, by fetching an evicted original even if it is cached. It
 * fails as blob_open does, and needs only the original's hash and size. */
MUST_USE bool blob_try_fetching(struct blobs *blobs, struct blob original, struct err *e);

/* For a reader that has found the file missing or damaged. If the original is evicted, the fault
 * was in its cached copy: this removes that copy, and returns true. */
bool blob_discard_fetched(struct blobs *blobs, struct blob original);

/* For blob/ itself, once the original's own file has been found missing. The first fails with
 * ERR_NOT_FOUND, and the second gives BLOB_MISSING, unless the original is evicted. */
MUST_USE bool remote_open(struct blobs *blobs, struct blob original, int *fd, struct err *e);
enum blob_state remote_examine(struct blobs *blobs, struct blob original);
