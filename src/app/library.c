#include "app/library.h"

#include "app/maintenance/database_damage.h"
#include "app/maintenance/gc.h"
#include "app/maintenance/old_database.h"
#include "base/clock.h"
#include "blob/remote.h"
#include "store/replica/evictions.h"

#define DISK_THREADS 5  /* a sender gets four of them at most */
#define DISK_NICENESS 6 /* lower priority than requests, but higher than the workers */

bool library_is_trusted(struct library *library) {
    struct err ignored;
    return !store_is_damaged(library->store) && blobs_check_areas(library->blobs, &ignored);
}

static bool gc(struct db *db, void *context, bool *has_more, struct err *e) {
    struct library *library = context;
    if (!library_is_trusted(library)) return true;
    return last_event_save(db, library, e) && gc_clear_tombstones(db, library->blobs, has_more, e);
}

/* The folders are trusted first, so that they stay usable if damage to the database stops the
 * check. */
static bool on_open(struct db *db, void *context, struct err *e) {
    struct library *library = context;
    blobs_trust_areas(library->blobs, blobs_identify_areas(library->blobs));
    return mass_loss_check_at_open(db, library, e);
}

static void on_commit(void *context) {
    struct library *library = context;
    library->on_commit(library->context);
}

static bool locate_original(void *finder, const char *sha256, enum whereabouts *where,
                            struct err *e) {
    struct original original = {0};
    if (!allow_missing(original_finder_find(finder, sha256, &original, e), e)) return false;
    if (original.is_evicted) *where = original.is_replicated ? IN_BUCKET : LOST_FROM_BUCKET;
    return true;
}

bool library_open(struct library *library, int folder_fd, struct err *e) {
    const struct settings *settings = library->settings;
    struct store_hooks hooks = {
        .on_open = on_open, .gc = gc, .on_commit = on_commit, .context = library};
    library->blobs = blobs_open(folder_fd, settings->min_free_bytes);
    library->store = store_open(library->loop, settings->data, folder_fd, &hooks, e);
    library->originals = library->store ? original_finder_open(settings->data, e) : NULL;
    if (!library->originals) {
        if (library->store) store_close(library->store);
        blobs_close(library->blobs);
        return false;
    }
    *blobs_remote(library->blobs) =
        (struct blob_remote){.locate = locate_original, .locate_context = library->originals};
    database_damage_sync(library);
    library->disk = pool_open(library->loop, &(struct pool_config){.name = "disk",
                                                                   .threads = DISK_THREADS,
                                                                   .keeps_a_thread = true,
                                                                   .niceness = DISK_NICENESS});
    library->publisher = publisher_open(library->loop);
    library->metrics = metrics_open();
    library->reconciled_ms = clock_monotonic_ms();
    TAILQ_INIT(&library->keyed_locks);
    store_run_gc(library->store); /* finishes the removals that a crash has interrupted */
    return true;
}

void library_close(struct library *library) {
    metrics_close(library->metrics);
    publisher_close(library->publisher);
    pool_close(library->disk);
    database_damage_sync(library);
    original_finder_close(library->originals); /* first: only the writer can remove the log */
    store_close(library->store);
    blobs_close(library->blobs);
}
