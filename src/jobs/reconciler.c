/* timer -> read (reader) -> check (disk) -> write (writer) -> timer */
#include "jobs/reconciler.h"

#include <stdlib.h>

#include "app/maintenance/reconcile/batch.h"
#include "base/clock.h"
#include "base/id.h"

#define CATCH_UP_MS 100
#define RERENDER_FEED_MS (5 * SECOND_MS)

struct reconciler {
    struct library *library;
    void (*on_batch)(void *);
    void *context;
    uv_timer_t timer;
    bool is_closing;
    struct reconcile_cursor cursor;
    bool has_gone_round; /* until then it hurries, or frequent restarts would hide the far end */

    struct batch *batch; /* NULL between passes */
    struct arena arena;
    struct cause cause;
    struct db_step step;
    struct task task;
};

static void on_timer(uv_timer_t *timer);

static void on_timer_closed(uv_handle_t *timer) {
    free(timer->data);
}

static void log_findings(const struct reconciler *r) {
    for (const struct finding *f = r->batch->findings; f; f = f->next) {
        /* A stray's name is anyone's text, so it is in the audit trail alone. */
        LOG(f->is_repaired ? LOG_INFO : LOG_WARN, "reconciled",
            LOG_TEXT("correlationId", r->cause.correlation_id), LOG_TEXT("kind", f->kind),
            LOG_TEXT("photoId", id_is_valid(f->subject) ? f->subject : NULL),
            LOG_TEXT("outcome", f->outcome));
    }
}

static void end_pass(struct reconciler *r) {
    const struct batch *batch = r->batch;
    int64_t wait_ms = r->library->settings->reconcile_every_ms;
    if (r->step.err.code != ERR_NONE) {
        LOG(LOG_ERROR, "the reconciler's pass failed", LOG_TEXT("error", r->step.err.text));
    } else if (batch->is_held) { /* once the files are back, it hurries round them all */
        r->library->reconciled_ms = clock_monotonic_ms();
        r->cursor = (struct reconcile_cursor){0};
        r->has_gone_round = false;
    } else if (!r->is_closing) {
        log_findings(r);
        r->library->reconciled_ms = clock_monotonic_ms();
        bool is_at_end =
            batch->next.version_key == RECONCILE_END && batch->next.shard == RECONCILE_END;
        r->cursor =
            is_at_end ? (struct reconcile_cursor){.lost_key = batch->next.lost_key} : batch->next;
        r->has_gone_round |= is_at_end;
        if (batch->is_rerendering) wait_ms = SMALLER(wait_ms, RERENDER_FEED_MS);
        if (batch->has_more_due || !r->has_gone_round) wait_ms = SMALLER(wait_ms, CATCH_UP_MS);
    }
    r->batch = NULL;
    arena_release(&r->arena);

    if (r->is_closing) {
        uv_close((uv_handle_t *)&r->timer, on_timer_closed);
        return;
    }
    uv_timer_start(&r->timer, on_timer, (uint64_t)wait_ms, 0);
    r->on_batch(r->context);
}

static bool goes_on(struct reconciler *r) {
    if (r->step.err.code == ERR_NONE && !r->is_closing) return true;
    end_pass(r);
    return false;
}

static bool run_write(struct db_step *step, struct db *db, struct err *e) {
    return reconcile_write(db, CONTAINER_OF(step, struct reconciler, step)->batch, e);
}

static void on_written(struct db_step *step) {
    end_pass(CONTAINER_OF(step, struct reconciler, step));
}

static void run_check(struct task *task, UNUSED void *thread_state) {
    reconcile_check(CONTAINER_OF(task, struct reconciler, task)->batch);
}

static void on_checked(struct task *task) {
    struct reconciler *r = CONTAINER_OF(task, struct reconciler, task);
    if (!goes_on(r)) return;
    r->step.run = run_write;
    r->step.done = on_written;
    r->step.is_large = true;
    store_write(r->library->store, &r->step);
}

static bool run_read(struct db_step *step, struct db *db, struct err *e) {
    return reconcile_read(db, CONTAINER_OF(step, struct reconciler, step)->batch, e);
}

static void on_read(struct db_step *step) {
    struct reconciler *r = CONTAINER_OF(step, struct reconciler, step);
    if (!goes_on(r)) return;
    r->task = (struct task){.run = run_check, .done = on_checked};
    pool_submit(r->library->disk, &r->task);
}

static void on_timer(uv_timer_t *timer) {
    struct reconciler *r = timer->data;
    const char *id = id_new(&r->arena);
    r->cause = (struct cause){"system", "reconciler", "(reconciler)", id, id};
    r->batch = reconcile_batch_new(r->library, &r->arena, RECONCILE_ROUTINE);
    r->batch->cursor = r->cursor;
    store_run_gc(r->library->store); /* for files that would not go before */
    r->step =
        (struct db_step){.run = run_read, .done = on_read, .arena = &r->arena, .cause = &r->cause};
    store_read(r->library->store, &r->step);
}

struct reconciler *reconciler_open(struct library *library, void (*on_batch)(void *),
                                   void *context) {
    struct reconciler *r = HEAP_NEW(struct reconciler);
    *r = (struct reconciler){.library = library, .on_batch = on_batch, .context = context};
    uv_timer_init(library->loop, &r->timer);
    r->timer.data = r;
    uv_timer_start(&r->timer, on_timer, 0, 0);
    return r;
}

void reconciler_wake(struct reconciler *r) {
    if (!r->batch) uv_timer_start(&r->timer, on_timer, 0, 0);
}

void reconciler_close(struct reconciler *r) {
    r->is_closing = true;
    store_run_gc(r->library->store); /* a last write, which records any jump of the wall clock */
    if (!r->batch) uv_close((uv_handle_t *)&r->timer, on_timer_closed);
}
