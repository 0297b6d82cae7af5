#include <stdlib.h>
#include <time.h>

#include "app/replica/replica_status.h"
#include "base/id.h"
#include "jobs/replica/threads.h"

#define NICENESS 15 /* below the workers, so that a new photo's thumbnails come first */

void replicator_wait(struct replicator *r, pthread_cond_t *condition, int64_t most_ms) {
    if (r->is_stopping) return;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    int64_t ns = until.tv_nsec + most_ms * 1000000;
    until = (struct timespec){until.tv_sec + ns / 1000000000, ns % 1000000000};
    pthread_cond_clockwait(condition, &r->lock, CLOCK_MONOTONIC, &until);
}

int64_t replicator_backoff_ms(const struct replicator *r, int failures) {
    int64_t most_ms = LARGER(replica_minute_ms(r->library->settings), SECOND_MS);
    return SMALLER((SECOND_MS / 2) << SMALLER(failures, 10), most_ms);
}

/* One sender is enough, since each that finds work wakes the next. */
void replicator_wake(struct replicator *r) {
    pthread_mutex_lock(&r->lock);
    r->may_have_work = true;
    pthread_cond_signal(&r->wake_senders);
    pthread_mutex_unlock(&r->lock);
}

bool claim_take(struct replica_thread *t, const char *sha256) {
    for (size_t i = 0; i < REPLICA_THREADS; i++) {
        if (text_equal(t->replicator->threads[i].claim.hex, sha256)) return false;
    }
    TEXT_COPY(t->claim.hex, sha256);
    return true;
}

void claim_release(struct replica_thread *t) {
    pthread_mutex_lock(&t->replicator->claims_lock);
    t->claim = (struct hash){0};
    pthread_mutex_unlock(&t->replicator->claims_lock);
    replicator_wake(t->replicator);
}

bool replica_check_trusted(struct library *library, struct err *e) {
    return library_is_trusted(library) ||
           fail(e, ERR_PAUSED,
                "the library is paused or its database is damaged, so the bucket is left as it is");
}

static void end_commands(struct replicator *r) {
    pthread_mutex_lock(&r->lock);
    struct replica_command *next = STAILQ_FIRST(&r->ended_commands);
    STAILQ_INIT(&r->ended_commands);
    pthread_mutex_unlock(&r->lock);
    while (next) {
        struct replica_command *command = next;
        next = STAILQ_NEXT(command, link);
        command->done(command);
    }
}

static void on_command_ended(uv_async_t *signal) {
    end_commands(signal->data);
}

void replicator_submit(struct replicator *r, struct replica_command *command) {
    if (r->is_stopping) {
        err_set(&command->err, ERR_BUSY, "the server is stopping");
        command->done(command);
        return;
    }
    pthread_mutex_lock(&r->lock);
    STAILQ_INSERT_TAIL(&r->commands, command, link);
    pthread_cond_signal(&r->wake_coordinator);
    pthread_mutex_unlock(&r->lock);
}

static void run_thread(struct task *task, UNUSED void *thread_state) {
    struct replica_thread *t = CONTAINER_OF(task, struct replica_thread, task);
    t->run(t);
    s3_close(t->bucket.s3);
    arena_release(&t->arena);
}

static void on_thread_ended(struct task *task) {
    end_commands(CONTAINER_OF(task, struct replica_thread, task)->replicator);
}

/* The pool keeps the loop alive for as long as a thread runs, so these handles need not. */
static void start_thread(struct replicator *r, struct replica_thread *t,
                         void (*run)(struct replica_thread *)) {
    struct library *library = r->library;
    *t = (struct replica_thread){
        .replicator = r,
        .library = library,
        .run = run,
        .task = {.run = run_thread, .done = on_thread_ended},
        .db = {.store = library->store, .arena = &t->arena, .cause = &t->cause},
        .cause = {"system", "replica", "(replica)", r->correlation_id, r->correlation_id},
        .bucket.s3 = s3_open(library->settings, &r->is_stopping),
    };
    db_caller_open(&t->db, library->loop, r);
    uv_unref((uv_handle_t *)&t->db.signal);
    pool_submit(r->pool, &t->task);
}

struct replicator *replicator_open(struct library *library) {
    struct replicator *r = HEAP_NEW(struct replicator);
    r->library = library;
    struct arena arena = {0};
    TEXT_COPY(r->correlation_id, id_new(&arena));
    arena_release(&arena);
    pthread_mutex_init(&r->claims_lock, NULL);
    pthread_mutex_init(&r->lock, NULL);
    pthread_cond_init(&r->wake_coordinator, NULL);
    pthread_cond_init(&r->wake_senders, NULL);
    STAILQ_INIT(&r->commands);
    STAILQ_INIT(&r->ended_commands);

    uv_async_init(library->loop, &r->command_ended, on_command_ended);
    uv_unref((uv_handle_t *)&r->command_ended);
    r->command_ended.data = r;
    r->open_handles = 1 + REPLICA_THREADS;
    fetching_open(r);
    r->pool = pool_open(
        library->loop,
        &(struct pool_config){.name = "replica", .threads = REPLICA_THREADS, .niceness = NICENESS});
    start_thread(r, &r->threads[0], coordinator_run);
    for (size_t i = 1; i <= SENDERS; i++) start_thread(r, &r->threads[i], sender_run);
    for (size_t i = 1 + SENDERS; i < REPLICA_THREADS; i++)
        start_thread(r, &r->threads[i], fetcher_run);
    return r;
}

void replicator_start(struct replicator *r) {
    pthread_mutex_lock(&r->lock);
    r->is_started = true;
    pthread_cond_signal(&r->wake_coordinator);
    pthread_mutex_unlock(&r->lock);
}

void replicator_stop(struct replicator *r) {
    pthread_mutex_lock(&r->lock);
    r->is_stopping = true;
    pthread_cond_broadcast(&r->wake_coordinator);
    pthread_cond_broadcast(&r->wake_senders);
    pthread_cond_broadcast(&r->wake_fetchers);
    pthread_mutex_unlock(&r->lock);
}

static void on_handle_closed(uv_handle_t *handle) {
    struct replicator *r = handle->data;
    if (--r->open_handles == 0) free(r);
}

void replicator_close(struct replicator *r) {
    pool_close(r->pool);
    fetching_close(r, on_handle_closed);
    uv_close((uv_handle_t *)&r->command_ended, on_handle_closed);
    for (size_t i = 0; i < REPLICA_THREADS; i++)
        db_caller_close(&r->threads[i].db, on_handle_closed);
}
