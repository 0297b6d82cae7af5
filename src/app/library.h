/* An open data folder: its database, its files, and the threads that may block on them. */
#pragma once

#include <stdatomic.h>
#include <uv.h>

#include "app/ingest/keyed_lock.h"
#include "app/maintenance/mass_loss.h"
#include "base/metrics.h"
#include "blob/blobs.h"
#include "model/settings/settings.h"
#include "publish/publisher.h"
#include "store/db/store.h"

#define DAMAGED_FILES_REMEMBERED 1024

struct library {
    uv_loop_t *loop;
    const struct settings *settings;
    struct store *store;
    struct blobs *blobs;
    struct pool *disk;
    struct keyed_locks keyed_locks;
    struct publisher *publisher;
    struct metrics *metrics;
    struct original_finder *originals; /* tells `blobs` which are evicted */
    struct replicator *replicator;     /* NULL without s3_url; cmd/serve/server.c opens it */
    /* The monotonic time of the reconciler's last timed batch, or of the opening. */
    atomic_llong reconciled_ms;

    _Atomic enum mass_loss mass_loss;
    size_t missing_in_sample; /* only the writer uses these three */
    int64_t sample_changed_ms;
    int64_t saved_event;

    /* Fingerprints of files that were hashed and found damaged, so that the timer does not hash
     * them again until they change. */
    _Atomic uint64_t damaged_files[DAMAGED_FILES_REMEMBERED];

    /* Called on the loop after commits that changed something. */
    void (*on_commit)(void *context);
    void *context;
};

/* Before opening, the caller sets `loop`, `settings` and `on_commit`, and takes the data folder's
 * lock. Both calls block. Close only when the loop has nothing left to do, and then run the loop
 * once more. */
MUST_USE bool library_open(struct library *library, int folder_fd, struct err *e);
void library_close(struct library *library);

/* Returns false while the library is paused or its database is damaged. The rows may be wrong then,
 * so no file may be removed because of them. Blocks on the disk. */
bool library_is_trusted(struct library *library);
