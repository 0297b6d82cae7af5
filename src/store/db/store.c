#include "store/db/store.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/failpoint.h"
#include "store/db/ballast.h"
#include "store/db/cache_triggers.h"
#include "store/db/connection.h"
#include "store/db/migrate.h"
#include "store/db/query.h"
#include "store/db/steady_clock.h"
#include "store/db/writer.h"
#include "store/search/index.h"

#define READERS 2
#define RESULTS_MAX 8 /* each may be a page of a megabyte, or a batch of thumbnails */
#define READ_BATCH_MAX 16
#define BATCH_MAX 128

struct store {
    struct writer writer;
    struct pool *writing;
    void *readers[READERS];
    struct pool *reading;

    atomic_bool is_damaged;
    int64_t commits_announced;
    struct db_step gc_step; /* an empty write, which makes the writer run the gc hook */
    bool is_gc_step_queued;
};

static struct db_step *step_of(struct task *task) {
    return CONTAINER_OF(task, struct db_step, task);
}

static bool read_in_transaction(struct db_step *step, struct db *db, int64_t epoch) {
    bool ok = step_run(step, db);
    step->validity = (struct validity){epoch, db->expires_ms};
    return ok;
}

/* Every step was submitted before the transaction begins, so none sees an older state than it would
 * alone. A failure ends the batch, since it may have ended the transaction. */
static struct task *run_reads(struct task *task, void *connection) {
    struct writer *writer = &step_of(task)->store->writer;
    struct db *db = connection;
    struct err *e = &step_of(task)->err;
    pthread_rwlock_rdlock(&writer->read_gate);
    int64_t epoch = writer->epoch;
    if (SYS("db.read", 0, e) && RUN(db, e, "BEGIN")) {
        while (read_in_transaction(step_of(task), db, epoch) && task->next) task = task->next;
        if (!RUN(db, &(struct err){0}, "COMMIT")) db_roll_back(db);
    }
    pthread_rwlock_unlock(&writer->read_gate);
    struct task *not_run = task->next;
    task->next = NULL;
    return not_run;
}

static void on_read(struct task *task) {
    struct db_step *step = step_of(task);
    step->done(step);
}

static void submit(struct store *store, struct pool *pool, struct db_step *step, struct task task) {
    step->store = store;
    step->err.code = ERR_NONE;
    step->task = task;
    pool_submit_for(pool, &step->task, step->client_key);
}

void store_read(struct store *store, struct db_step *step) {
    submit(store, store->reading, step,
           (struct task){.done = on_read, .runs_alone = !step->is_brief});
}

bool store_is_current(const struct store *store, struct validity validity) {
    return validity.epoch == store->writer.epoch && validity.epoch % 2 == 0 &&
           clock_monotonic_ms() < validity.expires_ms;
}

static void on_written(struct task *task) {
    struct db_step *step = step_of(task);
    struct store *store = step->store;
    step->done(step);

    if (store->commits_announced != store->writer.commits) {
        store->commits_announced = store->writer.commits;
        store->writer.hooks.on_commit(store->writer.hooks.context);
    }
    if (store->writer.needs_gc) store_run_gc(store);
}

void store_write(struct store *store, struct db_step *step) {
    submit(store, store->writing, step, (struct task){.done = on_written});
}

static bool write_nothing(UNUSED struct db_step *step, UNUSED struct db *db, UNUSED struct err *e) {
    return true;
}

static void on_gc_step_done(struct db_step *step) {
    step->store->is_gc_step_queued = false;
}

void store_run_gc(struct store *store) {
    store->writer.needs_gc = true;
    if (store->is_gc_step_queued) return;
    store->is_gc_step_queued = true;
    store->gc_step = (struct db_step){.run = write_nothing, .done = on_gc_step_done};
    store_write(store, &store->gc_step);
}

bool store_is_damaged(const struct store *store) {
    return store->is_damaged;
}

void store_set_damaged(struct store *store, bool is_damaged) {
    store->is_damaged = is_damaged;
}

/* A migration only marks rows of the search index as stale, so they are rebuilt here. */
static bool refresh_search(struct db *writer, struct err *e) {
    bool ok = db_run_script(writer, "BEGIN", e) && search_refresh(writer, e) &&
              db_run_script(writer, "COMMIT", e);
    db_roll_back(writer);
    return ok;
}

static bool open_connections(struct store *store, const char *path, struct arena *arena,
                             struct err *e) {
    struct db *writer = store->writer.db = db_open(path, true, e);
    if (!writer) return false;
    writer->is_damaged = &store->is_damaged;
    db_act_for(writer, arena, NULL);
    db_read_clocks(writer);
    if (!migrate(writer, e) || !steady_start(writer, e)) return false;
    if (!refresh_search(writer, e) && !store->is_damaged) return false;
    store->writer.has_cache_triggers = cache_triggers_add(writer, &store->writer.outdates_cache, e);
    if (!store->writer.has_cache_triggers && !store->is_damaged) return false;

    for (size_t i = 0; i < COUNT(store->readers); i++) {
        struct db *reader = store->readers[i] = db_open(path, false, e);
        if (!reader) return false;
        reader->is_damaged = &store->is_damaged;
        reader->steady_lead_ms = writer->steady_lead_ms;
    }
    return true;
}

/* The writer is closed last, because SQLite checkpoints through the last connection to close. */
static void close_connections(struct store *store) {
    for (size_t i = 0; i < COUNT(store->readers); i++) db_close(store->readers[i]);
    db_close(store->writer.db);
    free(store);
}

struct store *store_open(uv_loop_t *loop, const char *folder, int folder_fd,
                         const struct store_hooks *hooks, struct err *e) {
    ballast_tend(folder_fd, false);

    struct store *store = HEAP_NEW(struct store);
    struct arena arena = {0};
    bool ok = open_connections(store, arena_printf(&arena, "%s/" STORE_FILE, folder), &arena, e);
    if (ok && hooks->on_open)
        ok = hooks->on_open(store->writer.db, hooks->context, e) || store->is_damaged;
    arena_release(&arena);
    if (!ok) {
        close_connections(store);
        return NULL;
    }

    store->writer.folder_fd = folder_fd;
    store->writer.hooks = *hooks;
    writer_start(&store->writer);
    store->writing = pool_open(loop, &(struct pool_config){
                                         .name = "writer",
                                         .threads = 1,
                                         .thread_states = (void *[]){&store->writer},
                                         .run_batch = writer_run_batch,
                                         .batch_max = BATCH_MAX,
                                     });
    store->reading = pool_open(loop, &(struct pool_config){
                                         .name = "reader",
                                         .threads = READERS,
                                         .is_prompt = true,
                                         .finished_max = RESULTS_MAX,
                                         .thread_states = store->readers,
                                         .run_batch = run_reads,
                                         .batch_max = READ_BATCH_MAX,
                                     });
    return store;
}

void store_close(struct store *store) {
    pool_close(store->reading);
    pool_close(store->writing);
    pthread_rwlock_destroy(&store->writer.read_gate);
    close_connections(store);
}
