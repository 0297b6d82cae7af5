#include "jobs/timed_task.h"

#include "base/id.h"

static void on_timer(uv_timer_t *timer) {
    struct timed_task *task = timer->data;
    const char *id = id_new(&task->arena);
    const char *shown_name = arena_printf(&task->arena, "(%s)", task->name);
    task->cause = (struct cause){"system", task->name, shown_name, id, id};
    task->step.err.code = ERR_NONE;
    task->woken_within_ms = UNTIL_WOKEN;
    task->is_running = true;
    task->run(task->owner);
}

static void on_timer_closed(uv_handle_t *timer) {
    struct timed_task *task = timer->data;
    task->on_closed(task->owner);
}

void timed_task_open(struct timed_task *task, int64_t first_wait_ms) {
    uv_timer_init(task->library->loop, &task->timer);
    task->timer.data = task;
    timed_task_wake(task, first_wait_ms);
}

static void go_on(struct timed_task *task) {
    if (task->is_closing) {
        timed_task_end(task, UNTIL_WOKEN);
    } else {
        task->next(task->owner);
    }
}

static bool run_step(struct db_step *step, struct db *db, struct err *e) {
    struct timed_task *task = CONTAINER_OF(step, struct timed_task, step);
    return task->db_work(db, task->owner, e);
}

static void on_step_done(struct db_step *step) {
    go_on(CONTAINER_OF(step, struct timed_task, step));
}

static struct db_step *prepare_step(struct timed_task *task, timed_db_fn *work, timed_fn *next) {
    task->db_work = work;
    task->next = next;
    task->step = (struct db_step){.run = run_step,
                                  .done = on_step_done,
                                  .arena = &task->arena,
                                  .cause = &task->cause,
                                  .is_large = task->writes_much};
    return &task->step;
}

void timed_task_read(struct timed_task *task, timed_db_fn *work, timed_fn *next) {
    store_read(task->library->store, prepare_step(task, work, next));
}

void timed_task_write(struct timed_task *task, timed_db_fn *work, timed_fn *next) {
    store_write(task->library->store, prepare_step(task, work, next));
}

static void run_on_pool(struct task *disk_task, UNUSED void *thread_state) {
    struct timed_task *task = CONTAINER_OF(disk_task, struct timed_task, disk_task);
    task->disk_work(task->owner);
}

static void on_pool_done(struct task *disk_task) {
    go_on(CONTAINER_OF(disk_task, struct timed_task, disk_task));
}

void timed_task_on_pool(struct timed_task *task, struct pool *pool, timed_fn *work,
                        timed_fn *next) {
    task->disk_work = work;
    task->next = next;
    task->disk_task = (struct task){.run = run_on_pool, .done = on_pool_done};
    pool_submit(pool, &task->disk_task);
}

void timed_task_end(struct timed_task *task, int64_t wait_ms) {
    arena_release(&task->arena);
    task->is_running = false;
    if (task->is_closing) {
        uv_close((uv_handle_t *)&task->timer, on_timer_closed);
        return;
    }
    timed_task_wake(task, wait_ms);
    timed_task_wake(task, task->woken_within_ms);
}

void timed_task_wake(struct timed_task *task, int64_t within_ms) {
    if (within_ms == UNTIL_WOKEN || task->is_closing) return;
    if (task->is_running) {
        if (task->woken_within_ms == UNTIL_WOKEN || within_ms < task->woken_within_ms)
            task->woken_within_ms = within_ms;
    } else if (!uv_is_active((uv_handle_t *)&task->timer) ||
               (uint64_t)within_ms < uv_timer_get_due_in(&task->timer)) {
        uv_timer_start(&task->timer, on_timer, (uint64_t)within_ms, 0);
    }
}

void timed_task_close(struct timed_task *task) {
    task->is_closing = true;
    if (!task->is_running) {
        timed_task_end(task, UNTIL_WOKEN);
    } else if (task->cancel) {
        task->cancel(task->owner);
    }
}
