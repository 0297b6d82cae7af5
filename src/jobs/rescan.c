/* The cursor task that scans every stored file again, one at a time. It starts when an admin asks,
 * and by itself when ClamAV's official signatures first arrive. It does not go through the queue,
 * since it must cost no rows for a file that is clean. */
#include "app/pipeline/rescan.h"

#include <unistd.h>

#include "blob/remote.h"
#include "jobs/cursor_task.h"
#include "store/db/meta.h"
#include "store/maintenance/rescans.h"

#define HAD_OFFICIAL "has_official_signatures" /* in the table meta */
#define RETRIES_MAX 2
#define RETRY_MS 200
#define FETCH_POLL_MS 50

struct rescanning {
    struct cursor_task *task;
    bool has_official;
    bool have_signatures_changed;
    struct version version; /* the next to scan; its key is 0 at the end */
    struct scan scan;
    bool is_with_scanner;
    bool waits_for_fetch;
};

static bool prepare(struct cursor_task *task) {
    const struct scanner_health *scanner = scanner_health(task->services->scanner);
    struct rescanning *r = task->state;
    *r = (struct rescanning){.task = task, .has_official = scanner->has_official_signatures};
    return scanner->worker.state == WORKER_READY && !*scanner->update_problem;
}

static bool plan(struct db *db, struct cursor_task *task, struct err *e) {
    struct rescanning *r = task->state;
    int64_t had_official = 0;
    if (!meta_get(db, HAD_OFFICIAL, &had_official, e)) return false;
    r->have_signatures_changed = had_official != r->has_official;
    if (r->have_signatures_changed) task->plan = CURSOR_SAVE;
    if (r->have_signatures_changed || !task_is_under_way(&task->progress)) return true;

    bool must_wait = false;
    if (!rescan_must_wait(db, &must_wait, e)) return false;
    if (must_wait) return true;
    if (!rescans_next_file(db, task->progress.cursor, &r->version, e)) return false;
    task->plan = r->version.key ? CURSOR_WORK : CURSOR_SAVE;
    return true;
}

static void on_scanned(struct scan *scan) {
    struct rescanning *r = CONTAINER_OF(scan, struct rescanning, scan);
    struct cursor_task *task = r->task;
    r->is_with_scanner = false;
    if (scan->fd >= 0) close(scan->fd);
    metrics_add(task->services->library->metrics, "worker_cpu_seconds_total", "consumer=\"scan\"",
                (double)scan->cpu_us / 1e6);
    if (scan->failure.class == FAILURE_ENVIRONMENT) {
        cursor_task_end_step(task, r->waits_for_fetch ? FETCH_POLL_MS : SECOND_MS);
    } else if (scan->failure.class == FAILURE_TRANSIENT && task->retries++ < RETRIES_MAX) {
        cursor_task_end_step(task, RETRY_MS);
    } else {
        cursor_task_save(task);
    }
}

/* If the whole folder of originals is away, or the file is in the bucket, the rescan waits for it.
 */
static void open_file(void *owner) {
    struct cursor_task *task = owner;
    struct rescanning *r = task->state;
    struct blobs *blobs = task->services->library->blobs;
    struct blob blob = blob_of_version(&r->version);
    struct err e;
    struct err away;
    r->scan =
        (struct scan){.size_bytes = blob.size_bytes, .needs_newest = true, .done = on_scanned};
    if (blob_open_verified(blobs, blob, &r->scan.fd, &e)) return;
    r->waits_for_fetch = blob_is_being_fetched(&e);
    away = e;
    if (r->waits_for_fetch || blob_is_unavailable(&e) || !blobs_check_areas(blobs, &away)) {
        failure_set(&r->scan.failure, FAILURE_ENVIRONMENT, REASON_NONE, "%s", away.text);
        return;
    }
    failure_set(&r->scan.failure,
                e.code == ERR_NOT_FOUND ? FAILURE_OPERATOR_REQUIRED : FAILURE_TRANSIENT,
                REASON_PAYLOAD_MISSING, "%s", e.text);
}

static void hand_over(void *owner) {
    struct cursor_task *task = owner;
    struct rescanning *r = task->state;
    r->is_with_scanner = r->scan.fd >= 0;
    if (r->is_with_scanner) {
        scanner_scan(task->services->scanner, &r->scan);
    } else {
        on_scanned(&r->scan);
    }
}

static void work(struct cursor_task *task) {
    timed_task_on_pool(&task->timed, task->services->library->disk, open_file, hand_over);
}

static void cancel(struct cursor_task *task) {
    struct rescanning *r = task->state;
    if (r->is_with_scanner) scanner_cancel(task->services->scanner, &r->scan);
}

static bool save(struct db *db, struct cursor_task *task, struct err *e) {
    struct rescanning *r = task->state;
    if (r->have_signatures_changed) {
        if (!meta_set(db, HAD_OFFICIAL, r->has_official, e)) return false;
        return r->has_official ? rescan_start(db, true, e) : true;
    }
    if (r->version.key) return rescan_record(db, &r->version, &r->scan, &task->progress, e);
    task->progress.ended_ms = db_now_ms(db);
    return true;
}

const struct cursor_task_type rescan_task = {
    .actor = "rescan",
    .state_size = sizeof(struct rescanning),
    .prepare = prepare,
    .plan = plan,
    .work = work,
    .cancel = cancel,
    .save = save,
};
