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
    struct sweep sweep;
    struct pool *thread;
    struct task task;
    uv_timer_t timer;
    uv_poll_t hints;
    bool is_sweeping;
    int64_t rest_ms;
    int open_handles;

    uv_async_t errand;
    uv_sem_t errand_done;
    struct db_step step;
    bool is_write;
    sweep_step_fn *run;
    void *context;
};

static bool run_errand(struct db_step *step, struct db *db, struct err *e) {
    struct watcher *w = CONTAINER_OF(step, struct watcher, step);
    return w->run(db, w->context, e);
}

static void on_errand_done(struct db_step *step) {
    uv_sem_post(&CONTAINER_OF(step, struct watcher, step)->errand_done);
}

static void on_errand(uv_async_t *errand) {
    struct watcher *w = errand->data;
    (w->is_write ? store_write : store_read)(w->sweep.library->store, &w->step);
}

static bool await_errand(struct sweep *s, bool is_write, sweep_step_fn *run, void *context,
                         struct err *e) {
    struct watcher *w = CONTAINER_OF(s, struct watcher, sweep);
    w->step = (struct db_step){
        .run = run_errand, .done = on_errand_done, .arena = &s->arena, .cause = &s->cause};
    w->is_write = is_write;
    w->run = run;
    w->context = context;
    uv_async_send(&w->errand);
    uv_sem_wait(&w->errand_done);
    *e = w->step.err;
    return e->code == ERR_NONE;
}

bool sweep_read(struct sweep *s, sweep_step_fn *run, void *context, struct err *e) {
    return await_errand(s, false, run, context, e);
}

bool sweep_write(struct sweep *s, sweep_step_fn *run, void *context, struct err *e) {
    return await_errand(s, true, run, context, e);
}

static void on_closed(uv_handle_t *handle) {
    struct watcher *w = handle->data;
    if (--w->open_handles > 0) return;
    if (w->sweep.inotify_fd >= 0) close(w->sweep.inotify_fd);
    uv_sem_destroy(&w->errand_done);
    sightings_release(&w->sweep.sightings);
    free(w);
}

static void finish(struct watcher *w) {
    pool_close(w->thread);
    uv_close((uv_handle_t *)&w->timer, on_closed);
    uv_close((uv_handle_t *)&w->errand, on_closed);
    if (w->sweep.inotify_fd >= 0) uv_close((uv_handle_t *)&w->hints, on_closed);
}

static int64_t thread_cpu_ms(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * SECOND_MS + used.tv_nsec / 1000000;
}

static void run_sweep(struct task *task, UNUSED void *thread_state) {
    struct watcher *w = CONTAINER_OF(task, struct watcher, task);
    int64_t before_ms = thread_cpu_ms();
    char hints[4 * KIB];
    while (read(w->sweep.inotify_fd, hints, sizeof hints) > 0) continue;

    struct err e;
    if (!sweep_run(&w->sweep, &e) && !w->sweep.is_stopping)
        LOG(LOG_ERROR, "the sweep of the watched folder failed", LOG_TEXT("error", e.text));
    if (w->sweep.taken_count == 0) w->rest_ms = REST_FACTOR * (thread_cpu_ms() - before_ms);
}

static void on_timer(uv_timer_t *timer);

static void sweep_soon(struct watcher *w) {
    int64_t wait_ms = LARGER(w->sweep.library->settings->watch_settle_ms, w->rest_ms);
    if ((uint64_t)wait_ms < uv_timer_get_due_in(&w->timer))
        uv_timer_start(&w->timer, on_timer, (uint64_t)wait_ms, 0);
}

/* One hint says it all, so the rest stay unread until the sweep drops them. */
static void on_hint(uv_poll_t *hints, UNUSED int status, UNUSED int events) {
    uv_poll_stop(hints);
    sweep_soon(hints->data);
}

static void on_swept(struct task *task) {
    struct watcher *w = CONTAINER_OF(task, struct watcher, task);
    w->is_sweeping = false;
    if (w->sweep.is_stopping) {
        finish(w);
        return;
    }
    int64_t wait_ms = w->sweep.has_more ? 0 : w->sweep.library->settings->watch_every_ms;
    uv_timer_start(&w->timer, on_timer, (uint64_t)wait_ms, 0);
    if (w->sweep.waiting_count > 0) sweep_soon(w);
    if (w->sweep.inotify_fd >= 0) uv_poll_start(&w->hints, UV_READABLE, on_hint);
}

static void on_timer(uv_timer_t *timer) {
    struct watcher *w = timer->data;
    w->is_sweeping = true;
    if (w->sweep.inotify_fd >= 0) uv_poll_stop(&w->hints);
    w->task = (struct task){.run = run_sweep, .done = on_swept};
    pool_submit(w->thread, &w->task);
}

struct watcher *watcher_open(struct library *library) {
    struct watcher *w = HEAP_NEW(struct watcher);
    w->sweep.library = library;
    w->sweep.inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    w->thread = pool_open(library->loop, &(struct pool_config){.name = "watch", .threads = 1});
    w->timer.data = w->errand.data = w->hints.data = w;
    w->open_handles = 2 + (w->sweep.inotify_fd >= 0);
    uv_sem_init(&w->errand_done, 0);
    uv_async_init(library->loop, &w->errand, on_errand);
    uv_timer_init(library->loop, &w->timer);
    uv_timer_start(&w->timer, on_timer, 0, 0);
    if (w->sweep.inotify_fd >= 0) uv_poll_init(library->loop, &w->hints, w->sweep.inotify_fd);
    return w;
}

void watcher_close(struct watcher *w) {
    w->sweep.is_stopping = true;
    if (!w->is_sweeping) finish(w);
}
