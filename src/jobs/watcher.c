/* Each scan of the watched folder runs on a thread of its own, since the folder may be on a disk
 * that hangs. The scan is straight-line code: to use the database, it hands a step to the loop and
 * sleeps until that is done. */
#include "jobs/watcher.h"

#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "jobs/db_call.h"
#include "jobs/timed_task.h"
#include "jobs/watch_scan.h"

#define IDLE_FACTOR 50 /* scans take at most a fiftieth of a core, however busy the folder is */

struct watcher {
    struct watch_scan watch_scan;
    struct pool *thread;
    struct timed_task timed;
    uv_poll_t inotify;
    int64_t least_wait_ms;
    int open_handles;

    struct db_caller db;
};

bool watch_scan_read(struct watch_scan *s, watch_scan_step_fn *run, void *context, struct err *e) {
    return db_call_read(&CONTAINER_OF(s, struct watcher, watch_scan)->db, run, context, e);
}

bool watch_scan_write(struct watch_scan *s, watch_scan_step_fn *run, void *context, struct err *e) {
    return db_call_write(&CONTAINER_OF(s, struct watcher, watch_scan)->db, run, context, e);
}

static void on_closed(uv_handle_t *handle) {
    struct watcher *w = handle->data;
    if (--w->open_handles > 0) return;
    if (w->watch_scan.inotify_fd >= 0) close(w->watch_scan.inotify_fd);
    settle_tracker_release(&w->watch_scan.settle_tracker);
    free(w);
}

static void on_task_closed(void *owner) {
    struct watcher *w = owner;
    pool_close(w->thread);
    db_caller_close(&w->db, on_closed);
    if (w->watch_scan.inotify_fd >= 0) uv_close((uv_handle_t *)&w->inotify, on_closed);
}

static void run_scan(void *owner) {
    struct watcher *w = owner;
    int64_t before_ns = clock_thread_cpu_ns();
    char events[4 * KIB];
    while (read(w->watch_scan.inotify_fd, events, sizeof events) > 0) continue;

    struct err e;
    if (!watch_scan_run(&w->watch_scan, &e) && !w->watch_scan.is_stopping)
        LOG(LOG_ERROR, "the scan of the watched folder failed", LOG_TEXT("error", e.text));
    if (w->watch_scan.taken_count == 0)
        w->least_wait_ms = IDLE_FACTOR * (clock_thread_cpu_ns() - before_ns) / 1000000;
}

static void scan_soon(struct watcher *w) {
    timed_task_wake(&w->timed,
                    LARGER(w->timed.library->settings->watch_settle_ms, w->least_wait_ms));
}

/* One event is reason enough for a scan, so the rest stay unread until that scan drops them. */
static void on_inotify_event(uv_poll_t *inotify, UNUSED int status, UNUSED int events) {
    uv_poll_stop(inotify);
    scan_soon(inotify->data);
}

static void on_scanned(void *owner) {
    struct watcher *w = owner;
    timed_task_end(&w->timed,
                   w->watch_scan.has_more ? 0 : w->timed.library->settings->watch_every_ms);
    if (w->watch_scan.waiting_count > 0) scan_soon(w);
    if (w->watch_scan.inotify_fd >= 0) uv_poll_start(&w->inotify, UV_READABLE, on_inotify_event);
}

static void begin_scan(void *owner) {
    struct watcher *w = owner;
    if (w->watch_scan.inotify_fd >= 0) uv_poll_stop(&w->inotify);
    timed_task_on_pool(&w->timed, w->thread, run_scan, on_scanned);
}

struct watcher *watcher_open(struct library *library) {
    struct watcher *w = HEAP_NEW(struct watcher);
    w->watch_scan.library = library;
    w->watch_scan.inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    w->thread = pool_open(library->loop, &(struct pool_config){.name = "watch", .threads = 1});
    w->inotify.data = w;
    w->open_handles = 1 + (w->watch_scan.inotify_fd >= 0);
    w->db = (struct db_caller){
        .store = library->store, .arena = &w->watch_scan.arena, .cause = &w->watch_scan.cause};
    db_caller_open(&w->db, library->loop, w);
    if (w->watch_scan.inotify_fd >= 0)
        uv_poll_init(library->loop, &w->inotify, w->watch_scan.inotify_fd);
    w->timed = (struct timed_task){.library = library,
                                   .name = "watch",
                                   .owner = w,
                                   .run = begin_scan,
                                   .on_closed = on_task_closed};
    timed_task_open(&w->timed, 0);
    return w;
}

void watcher_close(struct watcher *w) {
    w->watch_scan.is_stopping = true;
    timed_task_close(&w->timed);
}
