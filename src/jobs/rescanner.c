/* timer -> plan (reader) -> open the file (disk) -> scan -> record (writer) -> timer */
#include "jobs/rescanner.h"

#include <stdlib.h>
#include <unistd.h>

#include "app/pipeline/rescan.h"
#include "base/clock.h"
#include "base/id.h"

#define WAKE_MS 200 /* so that a burst of commits costs one look */
#define AFTER_ERROR_MS (5 * SECOND_MS)
#define ATTEMPTS_MAX 3

struct rescanner {
    const struct services *services;
    uv_timer_t timer;
    bool is_busy;
    bool was_woken; /* while it was busy */
    bool is_closing;
    int attempts; /* at the next file */

    struct arena arena;
    struct cause cause;
    struct rescan_step plan;
    struct db_step step;
    struct task task;
    struct scan scan;
    bool is_with_scanner;
    int64_t began_ms;
};

static void on_timer(uv_timer_t *timer);

static void on_timer_closed(uv_handle_t *timer) {
    free(timer->data);
}

/* A wait of -1 lasts until it is woken. */
static void rest(struct rescanner *r, int64_t wait_ms) {
    if (r->scan.fd >= 0) close(r->scan.fd);
    r->scan.fd = -1;
    arena_release(&r->arena);
    r->is_busy = false;
    if (wait_ms < 0 && r->was_woken) wait_ms = WAKE_MS;
    if (r->is_closing) {
        uv_close((uv_handle_t *)&r->timer, on_timer_closed);
    } else if (wait_ms >= 0) {
        uv_timer_start(&r->timer, on_timer, (uint64_t)wait_ms, 0);
    }
}

static bool goes_on(struct rescanner *r) {
    bool ok = r->step.err.code == ERR_NONE;
    if (!ok) LOG(LOG_ERROR, "the rescan cannot go on", LOG_TEXT("error", r->step.err.text));
    if (!ok || r->is_closing) rest(r, AFTER_ERROR_MS);
    return ok && !r->is_closing;
}

static bool run_record(struct db_step *step, struct db *db, struct err *e) {
    struct rescanner *r = CONTAINER_OF(step, struct rescanner, step);
    return rescan_record(db, &r->plan, &r->scan, e);
}

/* A pass that nobody asked for rests for as long as it has worked. */
static void on_recorded(struct db_step *step) {
    struct rescanner *r = CONTAINER_OF(step, struct rescanner, step);
    const struct rescan *rescan = &r->plan.rescan;
    if (!goes_on(r)) return;
    if (r->plan.action == RESCAN_END) {
        LOG(LOG_INFO, "rescan ended", LOG_INT("files", rescan->files),
            LOG_INT("infected", rescan->infected), LOG_INT("failed", rescan->failed));
    }
    r->attempts = 0;
    rest(r, rescan->is_automatic ? clock_monotonic_ms() - r->began_ms : 0);
}

static void record(struct rescanner *r) {
    r->step.run = run_record;
    r->step.done = on_recorded;
    store_write(r->services->library->store, &r->step);
}

static void on_scanned(struct scan *scan) {
    struct rescanner *r = CONTAINER_OF(scan, struct rescanner, scan);
    enum failure_class class = scan->failure.class;
    r->is_with_scanner = false;
    metrics_add(r->services->library->metrics, "worker_cpu_seconds_total", "consumer=\"scan\"",
                (double)scan->cpu_us / 1e6);
    if (class == FAILURE_NOT_THE_JOBS) {
        rest(r, SECOND_MS);
    } else if (class == FAILURE_TRANSIENT && ++r->attempts < ATTEMPTS_MAX) {
        rest(r, WAKE_MS);
    } else {
        record(r);
    }
}

static void open_file(struct task *task, UNUSED void *thread_state) {
    struct rescanner *r = CONTAINER_OF(task, struct rescanner, task);
    struct err e;
    struct blob blob = blob_of_version(&r->plan.version);
    r->scan =
        (struct scan){.size_bytes = blob.size_bytes, .needs_newest = true, .done = on_scanned};
    struct blobs *blobs = r->services->library->blobs;
    if (blob_open_verified(blobs, blob, &r->scan.fd, &e)) return;
    if (!blobs_check_areas(blobs, &e)) { /* the rescan waits for the files to return */
        failure_set(&r->scan.failure, FAILURE_NOT_THE_JOBS, REASON_NONE, "%s", e.text);
        return;
    }
    failure_set(&r->scan.failure,
                e.code == ERR_NOT_FOUND ? FAILURE_OPERATOR_REQUIRED : FAILURE_TRANSIENT,
                REASON_PAYLOAD_MISSING, "%s", e.text);
}

static void on_opened(struct task *task) {
    struct rescanner *r = CONTAINER_OF(task, struct rescanner, task);
    if (!goes_on(r)) return;
    r->is_with_scanner = r->scan.fd >= 0;
    if (r->is_with_scanner) {
        scanner_scan(r->services->scanner, &r->scan);
    } else {
        on_scanned(&r->scan);
    }
}

static bool run_plan(struct db_step *step, struct db *db, struct err *e) {
    return rescan_plan(db, &CONTAINER_OF(step, struct rescanner, step)->plan, e);
}

static void on_planned(struct db_step *step) {
    struct rescanner *r = CONTAINER_OF(step, struct rescanner, step);
    if (!goes_on(r)) return;
    if (r->plan.action == RESCAN_NOTHING || r->plan.action == RESCAN_YIELD) {
        rest(r, -1);
    } else if (r->plan.action == RESCAN_SCAN) {
        r->task = (struct task){.run = open_file, .done = on_opened};
        pool_submit(r->services->library->disk, &r->task);
    } else {
        record(r);
    }
}

static void on_timer(uv_timer_t *timer) {
    struct rescanner *r = timer->data;
    const struct scanner_health *scanner = scanner_health(r->services->scanner);
    if (scanner->worker.state != WORKER_READY || *scanner->update_problem) return;

    const char *id = id_new(&r->arena);
    r->is_busy = true;
    r->was_woken = false;
    r->began_ms = clock_monotonic_ms();
    r->cause = (struct cause){"system", "rescan", "(rescan)", id, id};
    r->plan = (struct rescan_step){.has_official = scanner->has_official_signatures};
    r->step = (struct db_step){
        .run = run_plan, .done = on_planned, .arena = &r->arena, .cause = &r->cause};
    store_read(r->services->library->store, &r->step);
}

struct rescanner *rescanner_open(const struct services *services) {
    struct rescanner *r = HEAP_NEW(struct rescanner);
    *r = (struct rescanner){.services = services, .scan.fd = -1};
    uv_timer_init(services->library->loop, &r->timer);
    r->timer.data = r;
    return r;
}

void rescanner_wake(struct rescanner *r) {
    r->was_woken = true;
    if (!r->is_busy && !uv_is_active((uv_handle_t *)&r->timer))
        uv_timer_start(&r->timer, on_timer, WAKE_MS, 0);
}

void rescanner_close(struct rescanner *r) {
    r->is_closing = true;
    if (r->is_with_scanner) scanner_cancel(r->services->scanner, &r->scan);
    if (!r->is_busy) rest(r, -1);
}
