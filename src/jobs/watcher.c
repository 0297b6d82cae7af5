/* timer -> sweep (a thread of its own, since the folder may be on a disk that hangs) -> timer
 *
 * The sweep is straight-line code. For the database it hands a step to the loop, and sleeps. */
#include "jobs/watcher.h"

#include <stdlib.h>
#include <sys/inotify.h>
#include <time.h>
#include <unistd.h>

#include "base/log.h"
#include "jobs/watch_scan.h"

#define REST_FACTOR 50 /* looking takes at most a fiftieth of a core, however busy the folder */

struct watcher {
    struct watch_scan watch_scan;
    struct pool *thread;
    struct task task;
    uv_timer_t timer;
    uv_poll_t inotify;
    bool is_sweeping;
    int64_t rest_ms;
    int open_handles;

    uv_async_t db_call;
    uv_sem_t db_call_done;
    struct db_step step;
    bool is_write;
    watch_scan_step_fn *run;
    void *context;
};

static bool run_db_call(struct db_step *step, struct db *db, struct err *e) {
    struct watcher *w = CONTAINER_OF(step, struct watcher, step);
    return w->run(db, w->context, e);
}

static void on_db_call_done(struct db_step *step) {
    uv_sem_post(&CONTAINER_OF(step, struct watcher, step)->db_call_done);
}

static void on_db_call(uv_async_t *db_call) {
    struct watcher *w = db_call->data;
    (w->is_write ? store_write : store_read)(w->watch_scan.library->store, &w->step);
}

static bool await_db_call(struct watch_scan *s, bool is_write, watch_scan_step_fn *run,
                          void *context, struct err *e) {
    struct watcher *w = CONTAINER_OF(s, struct watcher, watch_scan);
    w->step = (struct db_step){
        .run = run_db_call, .done = on_db_call_done, .arena = &s->arena, .cause = &s->cause};
    w->is_write = is_write;
    w->run = run;
    w->context = context;
    uv_async_send(&w->db_call);
    uv_sem_wait(&w->db_call_done);
    *e = w->step.err;
    return e->code == ERR_NONE;
}

bool watch_scan_read(struct watch_scan *s, watch_scan_step_fn *run, void *context, struct err *e) {
    return await_db_call(s, false, run, context, e);
}

bool watch_scan_write(struct watch_scan *s, watch_scan_step_fn *run, void *context, struct err *e) {
    return await_db_call(s, true, run, context, e);
}

static void on_closed(uv_handle_t *handle) {
    struct watcher *w = handle->data;
    if (--w->open_handles > 0) return;
    if (w->watch_scan.inotify_fd >= 0) close(w->watch_scan.inotify_fd);
    uv_sem_destroy(&w->db_call_done);
    settle_tracker_release(&w->watch_scan.settle_tracker);
    free(w);
}

static void finish(struct watcher *w) {
    pool_close(w->thread);
    uv_close((uv_handle_t *)&w->timer, on_closed);
    uv_close((uv_handle_t *)&w->db_call, on_closed);
    if (w->watch_scan.inotify_fd >= 0) uv_close((uv_handle_t *)&w->inotify, on_closed);
}

static int64_t thread_cpu_ms(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * SECOND_MS + used.tv_nsec / 1000000;
}

static void run_scan(struct task *task, UNUSED void *thread_state) {
    struct watcher *w = CONTAINER_OF(task, struct watcher, task);
    int64_t before_ms = thread_cpu_ms();
    char inotify[4 * KIB];
    while (read(w->watch_scan.inotify_fd, inotify, sizeof inotify) > 0) continue;

    struct err e;
    if (!watch_scan_run(&w->watch_scan, &e) && !w->watch_scan.is_stopping)
        LOG(LOG_ERROR, "the sweep of the watched folder failed", LOG_TEXT("error", e.text));
    if (w->watch_scan.taken_count == 0) w->rest_ms = REST_FACTOR * (thread_cpu_ms() - before_ms);
}

static void on_timer(uv_timer_t *timer);

static void watch_scan_soon(struct watcher *w) {
    int64_t wait_ms = LARGER(w->watch_scan.library->settings->watch_settle_ms, w->rest_ms);
    if ((uint64_t)wait_ms < uv_timer_get_due_in(&w->timer))
        uv_timer_start(&w->timer, on_timer, (uint64_t)wait_ms, 0);
}

/* One hint says it all, so the rest stay unread until the sweep drops them. */
static void on_inotify_event(uv_poll_t *inotify, UNUSED int status, UNUSED int events) {
    uv_poll_stop(inotify);
    watch_scan_soon(inotify->data);
}

static void on_swept(struct task *task) {
    struct watcher *w = CONTAINER_OF(task, struct watcher, task);
    w->is_sweeping = false;
    if (w->watch_scan.is_stopping) {
        finish(w);
        return;
    }
    int64_t wait_ms = w->watch_scan.has_more ? 0 : w->watch_scan.library->settings->watch_every_ms;
    uv_timer_start(&w->timer, on_timer, (uint64_t)wait_ms, 0);
    if (w->watch_scan.waiting_count > 0) watch_scan_soon(w);
    if (w->watch_scan.inotify_fd >= 0) uv_poll_start(&w->inotify, UV_READABLE, on_inotify_event);
}

static void on_timer(uv_timer_t *timer) {
    struct watcher *w = timer->data;
    w->is_sweeping = true;
    if (w->watch_scan.inotify_fd >= 0) uv_poll_stop(&w->inotify);
    w->task = (struct task){.run = run_scan, .done = on_swept};
    pool_submit(w->thread, &w->task);
}

struct watcher *watcher_open(struct library *library) {
    struct watcher *w = HEAP_NEW(struct watcher);
    w->watch_scan.library = library;
    w->watch_scan.inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    w->thread = pool_open(library->loop, &(struct pool_config){.name = "watch", .threads = 1});
    w->timer.data = w->db_call.data = w->inotify.data = w;
    w->open_handles = 2 + (w->watch_scan.inotify_fd >= 0);
    uv_sem_init(&w->db_call_done, 0);
    uv_async_init(library->loop, &w->db_call, on_db_call);
    uv_timer_init(library->loop, &w->timer);
    uv_timer_start(&w->timer, on_timer, 0, 0);
    if (w->watch_scan.inotify_fd >= 0)
        uv_poll_init(library->loop, &w->inotify, w->watch_scan.inotify_fd);
    return w;
}

void watcher_close(struct watcher *w) {
    w->watch_scan.is_stopping = true;
    if (!w->is_sweeping) finish(w);
}
