/* An open data folder: its database, its files, and the threads that may block on them. */
#pragma once

#include <stdatomic.h>
#include <uv.h>

#include "app/turns.h"
#include "base/meter.h"
#include "blob/blobs.h"
#include "model/settings.h"
#include "publish/publisher.h"
#include "store/store.h"

struct library {
    uv_loop_t *loop;
    const struct settings *settings;
    struct store *store;
    struct blobs *blobs;
    struct pool *disk;
    struct turns turns;
    struct publisher *publisher;
    struct meter *meter;
    atomic_llong reconciled_ms; /* monotonic: the last routine pass, or the opening */

    /* Called on the loop after commits that changed something. */
    void (*on_commit)(void *context);
    void *context;
};

/* The caller sets the loop, the settings and the callback first, and holds the folder's lock.
 * Both block. Close only when the loop has run dry, and then run it once more. */
MUST_USE bool library_open(struct library *library, int folder_fd, struct err *e);
void library_close(struct library *library);
