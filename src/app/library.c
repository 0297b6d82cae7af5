#include "app/library.h"

#include "app/janitor.h"
#include "base/clock.h"

#define DISK_THREADS 4
#define DISK_NICENESS 6 /* hashing uploads yields to requests, and goes before the workers */

static bool tidy(struct db *db, void *context, bool *has_more, struct err *e) {
    struct library *library = context;
    return janitor_clear_tombstones(db, library->blobs, has_more, e);
}

static void on_commit(void *context) {
    struct library *library = context;
    library->on_commit(library->context);
}

bool library_open(struct library *library, int folder_fd, struct err *e) {
    const struct settings *settings = library->settings;
    struct store_hooks hooks = {.tidy = tidy, .on_commit = on_commit, .context = library};
    library->store = store_open(library->loop, settings->data, folder_fd, &hooks, e);
    if (!library->store) return false;

    library->blobs = blobs_open(folder_fd, settings->min_free_bytes, e);
    if (!library->blobs) {
        store_close(library->store);
        return false;
    }
    library->disk = pool_open(
        library->loop,
        &(struct pool_config){.name = "disk", .threads = DISK_THREADS, .niceness = DISK_NICENESS});
    library->publisher = publisher_open(library->loop);
    library->meter = meter_open();
    library->reconciled_ms = clock_monotonic_ms();
    TAILQ_INIT(&library->turns);
    store_tidy(library->store); /* for what a crash left half done */
    return true;
}

void library_close(struct library *library) {
    meter_close(library->meter);
    publisher_close(library->publisher);
    pool_close(library->disk);
    store_close(library->store);
    blobs_close(library->blobs);
}
