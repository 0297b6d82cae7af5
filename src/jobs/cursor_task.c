#include "jobs/cursor_task.h"

#include <stdlib.h>

#include "app/pipeline/rescan.h"
#include "base/clock.h"
#include "jobs/backfill.h"

#define WAKE_MS 200 /* so that a burst of commits leads to one plan */
#define AFTER_ERROR_MS (5 * SECOND_MS)

/* It also looks again from time to time, since a program that a stage needs may get installed. */
static void sleep_until_commit(struct cursor_task *task) {
    timed_task_end(&task->timed, task->services->library->settings->reconcile_every_ms);
}

static bool end_if_failed(struct cursor_task *task) {
    if (!timed_task_has_failed(&task->timed)) return false;
    LOG(LOG_ERROR, "a background task cannot go on", LOG_TEXT("task", task->name),
        LOG_TEXT("error", task->timed.step.err.text));
    cursor_task_end_step(task, AFTER_ERROR_MS);
    return true;
}

/* A commit does not shorten this wait, or a busy library would have the task run without a break.
 */
void cursor_task_end_step(struct cursor_task *task, int64_t wait_ms) {
    task->waits_until_ms = clock_monotonic_ms() + wait_ms;
    timed_task_end(&task->timed, wait_ms);
}

static bool save(struct db *db, void *owner, struct err *e) {
    struct cursor_task *task = owner;
    return task->type->save(db, task, e) && cursor_tasks_save(db, &task->progress, e);
}

/* A run that nobody asked for takes at most half of the time: it waits as long as it has worked. */
static void on_saved(void *owner) {
    struct cursor_task *task = owner;
    const struct task_progress *progress = &task->progress;
    if (end_if_failed(task)) return;
    if (progress->ended_ms && task->was_under_way) {
        LOG(LOG_INFO, "a background task has ended", LOG_TEXT("task", task->name),
            LOG_INT("done", progress->done), LOG_INT("found", progress->found),
            LOG_INT("failed", progress->failed));
    }
    task->retries = 0;
    cursor_task_end_step(task, progress->is_automatic ? clock_monotonic_ms() - task->began_ms : 0);
}

void cursor_task_save(struct cursor_task *task) {
    timed_task_write(&task->timed, save, on_saved);
}

static bool plan(struct db *db, void *owner, struct err *e) {
    struct cursor_task *task = owner;
    if (!allow_missing(cursor_tasks_find(db, task->name, &task->progress, e), e)) return false;
    task->was_under_way = task_is_under_way(&task->progress);
    return task->type->plan(db, task, e);
}

static void on_planned(void *owner) {
    struct cursor_task *task = owner;
    if (end_if_failed(task)) return;
    if (task->plan == CURSOR_SLEEP) sleep_until_commit(task);
    if (task->plan == CURSOR_WORK) task->type->work(task);
    if (task->plan == CURSOR_SAVE) cursor_task_save(task);
}

static void begin_step(void *owner) {
    struct cursor_task *task = owner;
    int64_t early_ms = task->waits_until_ms - clock_monotonic_ms();
    if (early_ms > 0) {
        timed_task_end(&task->timed, early_ms);
        return;
    }
    task->state = arena_new(&task->timed.arena, task->type->state_size);
    task->plan = CURSOR_SLEEP;
    task->began_ms = clock_monotonic_ms();
    if (task->type->prepare && !task->type->prepare(task)) {
        sleep_until_commit(task);
    } else {
        timed_task_read(&task->timed, plan, on_planned);
    }
}

static void cancel(void *owner) {
    struct cursor_task *task = owner;
    if (task->type->cancel) task->type->cancel(task);
}

static struct cursor_task *add_task(struct cursor_task *list, const struct cursor_task_type *type,
                                    const char *name, const struct services *services) {
    struct cursor_task *task = HEAP_NEW(struct cursor_task);
    *task = (struct cursor_task){.type = type, .name = name, .services = services, .next = list};
    task->timed = (struct timed_task){.library = services->library,
                                      .name = type->actor,
                                      .owner = task,
                                      .run = begin_step,
                                      .cancel = cancel,
                                      .on_closed = free,
                                      .writes_much = type->writes_much};
    timed_task_open(&task->timed, WAKE_MS);
    return task;
}

struct cursor_task *cursor_tasks_open(const struct services *services) {
    struct cursor_task *list = add_task(NULL, &rescan_task, RESCAN_TASK, services);
    list = add_task(list, &backfill_task, UNRENDERED_TASK, services);
    list = add_task(list, &redate_task, "redate", services);
    for (enum consumer_id id = 0; id < CONSUMER_COUNT; id++) {
        if (consumer_code[id]->is_needed)
            list = add_task(list, &backfill_task, consumers[id].name, services);
    }
    return list;
}

void cursor_tasks_wake(struct cursor_task *tasks) {
    for (struct cursor_task *task = tasks; task; task = task->next)
        timed_task_wake(&task->timed, WAKE_MS);
}

void cursor_tasks_close(struct cursor_task *tasks) {
    for (struct cursor_task *task = tasks; task; task = task->next) timed_task_close(&task->timed);
}
