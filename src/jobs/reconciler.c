#include "jobs/reconciler.h"

#include <stdlib.h>

#include "app/maintenance/reconcile/reconcile.h"
#include "base/clock.h"
#include "base/id.h"
#include "jobs/timed_task.h"

#define CATCH_UP_MS 100
#define WAIT_FOR_JOBS_MS (5 * SECOND_MS)

struct reconciler {
    struct timed_task timed;
    void (*on_batch)(void *);
    void *context;
    struct batch *batch;
    struct reconcile_cursor cursor;

    /* Until it has seen the whole library once, it does not wait between batches. Otherwise a
     * server that restarts often would never check the far end. */
    bool has_seen_all;
};

/* The name of an unknown file is anyone's text, so it goes into the audit trail and not the log. */
static void log_findings(const struct reconciler *r) {
    for (const struct finding *f = r->batch->findings; f; f = f->next) {
        LOG(f->is_repaired ? LOG_INFO : LOG_WARN, "reconciled",
            LOG_TEXT("correlationId", r->timed.cause.correlation_id), LOG_TEXT("kind", f->kind),
            LOG_TEXT("photoId", id_is_valid(f->subject) ? f->subject : NULL),
            LOG_TEXT("outcome", f->outcome));
    }
}

/* Returns the longest that the next batch should wait. While the library is paused it starts over,
 * so that all files are checked quickly once they are back. */
static int64_t move_cursor(struct reconciler *r) {
    const struct batch *batch = r->batch;
    if (batch->is_held) {
        r->cursor = (struct reconcile_cursor){0};
        r->has_seen_all = false;
        return INT64_MAX;
    }
    r->cursor = batch->next;
    if (reconcile_is_last(batch)) {
        r->cursor = (struct reconcile_cursor){.lost_key = batch->next.lost_key};
        r->has_seen_all = true;
    }
    if (batch->has_more_due || !r->has_seen_all) return CATCH_UP_MS;
    return batch->waits_for_jobs ? WAIT_FOR_JOBS_MS : INT64_MAX;
}

static void end_batch(void *owner) {
    struct reconciler *r = owner;
    struct library *library = r->timed.library;
    int64_t wait_ms = INT64_MAX;
    if (timed_task_has_failed(&r->timed)) {
        LOG(LOG_ERROR, "the reconciler's batch failed", LOG_TEXT("error", r->timed.step.err.text));
    } else {
        library->reconciled_ms = clock_monotonic_ms();
        if (!r->batch->is_held) log_findings(r);
        wait_ms = move_cursor(r);
    }
    timed_task_end(&r->timed, SMALLER(wait_ms, library->settings->reconcile_every_ms));
    r->on_batch(r->context);
}

static bool write_batch(struct db *db, void *owner, struct err *e) {
    return reconcile_write(db, ((struct reconciler *)owner)->batch, e);
}

static void on_checked(void *owner) {
    struct reconciler *r = owner;
    timed_task_write(&r->timed, write_batch, end_batch);
}

static void check_batch(void *owner) {
    reconcile_check(((struct reconciler *)owner)->batch);
}

static void on_read(void *owner) {
    struct reconciler *r = owner;
    if (timed_task_has_failed(&r->timed)) {
        end_batch(r);
    } else {
        timed_task_on_pool(&r->timed, r->timed.library->disk, check_batch, on_checked);
    }
}

static bool read_batch(struct db *db, void *owner, struct err *e) {
    return reconcile_read(db, ((struct reconciler *)owner)->batch, e);
}

static void begin_batch(void *owner) {
    struct reconciler *r = owner;
    r->batch = reconcile_batch_new(r->timed.library, &r->timed.arena, RECONCILE_ROUTINE);
    r->batch->cursor = r->cursor;
    store_run_gc(r->timed.library->store); /* tries again on files that could not be removed */
    timed_task_read(&r->timed, read_batch, on_read);
}

struct reconciler *reconciler_open(struct library *library, void (*on_batch)(void *),
                                   void *context) {
    struct reconciler *r = HEAP_NEW(struct reconciler);
    *r = (struct reconciler){.on_batch = on_batch, .context = context};
    r->timed = (struct timed_task){.library = library,
                                   .name = "reconciler",
                                   .owner = r,
                                   .run = begin_batch,
                                   .on_closed = free,
                                   .writes_much = true};
    timed_task_open(&r->timed, 0);
    return r;
}

void reconciler_wake(struct reconciler *r) {
    timed_task_wake(&r->timed, 0);
}

void reconciler_close(struct reconciler *r) {
    store_run_gc(
        r->timed.library->store); /* a last write, which saves any jump of the wall clock */
    timed_task_close(&r->timed);
}
