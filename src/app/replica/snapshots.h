/* The snapshots in a bucket. Each is a folder of three objects:
 *
 *     database    a copy of the library's database
 *     originals   which originals it needs, so that pruning does not have to fetch the database
 *     manifest    the size and hash of both
 *
 * The manifest is written last and deleted first, so a folder without one is no snapshot. */
#pragma once

#include "app/replica/bucket.h"

/* The list of originals has the first bytes of each hash, in order. A collision would at worst keep
 * an object too long. */
#define NEEDED_PREFIX_BYTES 8

struct bucket_snapshots {
    const char **names; /* oldest first */
    size_t count;
};
MUST_USE bool bucket_snapshots_list(struct bucket *b, struct arena *a,
                                    struct bucket_snapshots *list, struct err *e);

/* Names a snapshot that follows those. The name ends in random digits, so that two copies of one
 * library never choose the same. */
const char *bucket_snapshot_name(struct arena *a, const struct bucket_snapshots *earlier,
                                 int64_t now_ms);

MUST_USE bool bucket_snapshot_put(struct bucket *b, const char *name, int database_fd,
                                  const struct buffer *needed, struct err *e);
MUST_USE bool bucket_snapshot_exists(struct bucket *b, const char *name, bool *exists,
                                     struct err *e);
MUST_USE bool bucket_snapshot_delete(struct bucket *b, const char *name, struct err *e);

struct bucket_manifest {
    struct blob database;
    struct blob originals;
};
MUST_USE bool bucket_snapshot_open(struct bucket *b, struct arena *a, const char *name,
                                   struct bucket_manifest *manifest, struct err *e);

void needed_add(struct buffer *needed,
                const char *sha256); /* Call it in the order of the hashes. */
bool needed_has(const struct buffer *needed, const char *sha256);
