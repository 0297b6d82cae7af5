/* The blob store as a folder on a local disk. Private to blob/. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "blob/blobs.h"
#include "blob/remote.h"

#define KEY_CAPACITY 96
#define DRAFT_SUFFIX ".part"

/* A draft is a file that is being written under a temporary name, and is then renamed to its key.
 * Until the draft is closed, blobs_walk skips both names. */
struct draft {
    struct blobs *blobs;
    char name[KEY_CAPACITY];
    char key[KEY_CAPACITY];
    int fd;
    int64_t promised_bytes; /* space that is reserved and not yet written; guarded by blobs->lock */
    LIST_ENTRY(draft) link;
};

struct blobs {
    int fd;
    int64_t min_free_bytes;
    _Atomic uint64_t trusted_areas;
    pthread_mutex_t lock;
    LIST_HEAD(, draft) drafts;
    int64_t promised_bytes;
    struct blob_remote remote;
};

/* Like blob_open, but only for a file that lies under that very key. */
MUST_USE bool file_open_stored(struct blobs *blobs, struct blob blob, int *fd, struct err *e);

void draft_begin(struct draft *draft, struct blobs *blobs, const char *key);
MUST_USE bool draft_create(struct draft *draft, struct err *e);
MUST_USE bool draft_write(struct draft *draft, const void *bytes, size_t size, struct err *e);

/* Makes the draft durable under its key; see durable_publish. */
MUST_USE bool draft_publish(struct draft *draft, struct err *e);
void draft_close(struct draft *draft); /* Removes it unless it was published. */

bool drafts_include(struct blobs *blobs, const char *name);

/* Reserves that much disk space for the draft, in place of its earlier reservation. */
MUST_USE bool draft_reserve_space(struct draft *draft, int64_t size_bytes, struct err *e);

MUST_USE bool folders_make(struct blobs *blobs, const char *key, struct err *e);
MUST_USE bool folders_sync(struct blobs *blobs, const char *key, struct err *e);
