/* A cursor task walks the whole library in the background, a step at a time, and saves how far it
 * has come (store/queue/cursor_tasks.h). The rescan is one, and so is the backfill of each stage.
 *
 *     plan (reader) -> work, if the task has any -> save (writer) -> plan ...
 *
 * A task with nothing to do sleeps until the next commit. Make every call on the loop. */
#pragma once

#include "jobs/job.h"
#include "jobs/timed_task.h"
#include "store/queue/cursor_tasks.h"

struct cursor_task;

enum cursor_plan {
    CURSOR_SLEEP, /* it is not under way, or must let other work go first */
    CURSOR_WORK,
    CURSOR_SAVE, /* without work before it */
};

struct cursor_task_type {
    const char *actor; /* in the history and the audit trail */
    size_t state_size;
    bool writes_much; /* see is_large in struct db_step */

    /* Optional, on the loop. It copies what `plan` needs to know of the workers. False puts the
     * task to sleep. */
    bool (*prepare)(struct cursor_task *);

    /* On a reader, with task->progress freshly read. It sets task->plan. */
    bool (*plan)(struct db *, struct cursor_task *, struct err *);

    /* On the loop. It ends in cursor_task_save or cursor_task_end_step; `cancel` hurries it there.
     */
    void (*work)(struct cursor_task *);
    void (*cancel)(struct cursor_task *);

    /* On the writer. It updates task->progress, which is then saved in the same transaction. */
    bool (*save)(struct db *, struct cursor_task *, struct err *);
};
extern const struct cursor_task_type rescan_task, backfill_task, redate_task;

struct cursor_task {
    const struct cursor_task_type *type;
    const char *name;
    const struct services *services;
    struct timed_task timed;

    /* Of the step under way. `state` is the type's own, and starts zeroed. */
    struct task_progress progress;
    enum cursor_plan plan;
    void *state;
    int retries; /* the type may count them here; a save resets it */

    /* Private. */
    bool was_under_way;
    int64_t began_ms;
    int64_t waits_until_ms;
    struct cursor_task *next;
};

void cursor_task_save(struct cursor_task *task);

/* Without a save before it, the same step is planned again after the wait. */
void cursor_task_end_step(struct cursor_task *task, int64_t wait_ms);

/* Opens every cursor task, and returns the first of their list. The other two calls take that list.
 */
struct cursor_task *cursor_tasks_open(const struct services *services);
void cursor_tasks_wake(struct cursor_task *tasks);
void cursor_tasks_close(struct cursor_task *tasks); /* Each frees itself after its current step. */
