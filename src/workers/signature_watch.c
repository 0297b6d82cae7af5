/* timer -> look at the folders (disk) -> on_look -> timer */
#include "workers/signature_watch.h"

#define SETTLE_MS SECOND_MS
#define LOOK_AGAIN_MS (SETTLE_MS / 4)

static void on_timer(uv_timer_t *timer);

void signature_watch_look(struct signature_watch *watch) {
    watch->wants_look = true;
    if (!watch->is_looking) uv_timer_start(&watch->timer, on_timer, 0, 0);
}

void signature_watch_note(struct signature_watch *watch, const struct signature_files *files) {
    if (files->fingerprint == watch->files.fingerprint) return;
    watch->files = *files;
    watch->changed_ms = uv_now(watch->timer.loop);
    watch->is_settled = false;
    signature_watch_look(watch);
}

static void run_look(struct task *task, UNUSED void *thread_state) {
    struct signature_watch *watch = CONTAINER_OF(task, struct signature_watch, look);
    watch->found = signature_files_in(watch->dirs);
}

static void take_found(struct signature_watch *watch) {
    if (watch->has_looked) {
        signature_watch_note(watch, &watch->found);
        watch->is_settled |= uv_now(watch->timer.loop) - watch->changed_ms >= SETTLE_MS;
    } else {
        watch->files = watch->found;
        watch->has_looked = watch->is_settled = true;
    }
}

static void on_looked(struct task *task) {
    struct signature_watch *watch = CONTAINER_OF(task, struct signature_watch, look);
    bool counts = !watch->wants_look && !watch->found.error;
    if (counts) {
        take_found(watch);
        watch->on_look(watch);
    }

    int64_t wait_ms = counts && watch->is_settled ? watch->look_every_ms : LOOK_AGAIN_MS;
    watch->is_looking = false;
    uv_timer_start(&watch->timer, on_timer, watch->wants_look ? 0 : (uint64_t)wait_ms, 0);
}

static void on_timer_closed(uv_handle_t *timer) {
    struct signature_watch *watch = timer->data;
    watch->on_closed(watch);
}

static void on_timer(uv_timer_t *timer) {
    struct signature_watch *watch = timer->data;
    if (watch->is_closing) {
        uv_close((uv_handle_t *)timer, on_timer_closed);
        return;
    }
    watch->is_looking = true;
    watch->wants_look = false;
    watch->look = (struct task){.run = run_look, .done = on_looked};
    pool_submit(watch->disk, &watch->look);
}

void signature_watch_open(struct signature_watch *watch, uv_loop_t *loop) {
    uv_timer_init(loop, &watch->timer);
    watch->timer.data = watch;
    signature_watch_look(watch);
}

void signature_watch_close(struct signature_watch *watch) {
    watch->is_closing = true;
    signature_watch_look(watch);
}
