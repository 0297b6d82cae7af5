/* The life cycle of a background task that runs now and then, such as the reconciler. A run starts
 * from a timer, goes through steps on other threads, and ends by saying when the next should start.
 * At most one run is under way. Embed the struct in its owner, and make every call on the loop.
 *
 *     timer -> run -> timed_task_read, _write or _on_pool -> ... -> timed_task_end -> timer
 */
#pragma once

#include "app/library.h"

#define UNTIL_WOKEN (-1)

typedef void timed_fn(void *owner);
typedef bool timed_db_fn(struct db *db, void *owner, struct err *e);

struct timed_task {
    /* Set by the owner before timed_task_open. */
    struct library *library;
    const char *name; /* the actor of what it changes, in events and the audit trail */
    void *owner;
    timed_fn *run;
    timed_fn *cancel;    /* optional: hurries a run that is under way when the task is closed */
    timed_fn *on_closed; /* may free the owner */
    bool writes_much;    /* see is_large in struct db_step */

    /* For the run under way. */
    struct arena arena;
    struct cause cause;
    struct db_step step; /* step.err tells how the last read or write went */

    /* Private. */
    uv_timer_t timer;
    struct task disk_task;
    timed_db_fn *db_work;
    timed_fn *disk_work;
    timed_fn *next;
    int64_t woken_within_ms; /* asked for during the run; else UNTIL_WOKEN */
    bool is_running;
    atomic_bool is_closing; /* any thread may read it */
};

void timed_task_open(struct timed_task *task, int64_t first_wait_ms);

/* Each runs `work` on its thread and then `next` on the loop, also if `work` has failed. If the
 * task was closed meanwhile, the run ends instead. */
void timed_task_read(struct timed_task *task, timed_db_fn *work, timed_fn *next);
void timed_task_write(struct timed_task *task, timed_db_fn *work, timed_fn *next);
void timed_task_on_pool(struct timed_task *task, struct pool *pool, timed_fn *work, timed_fn *next);

static inline bool timed_task_has_failed(const struct timed_task *task) {
    return task->step.err.code != ERR_NONE;
}

/* Ends the run and releases its arena. The next starts after wait_ms, which may be UNTIL_WOKEN. */
void timed_task_end(struct timed_task *task, int64_t wait_ms);

/* Brings the next run forward. During a run, the time counts from its end. */
void timed_task_wake(struct timed_task *task, int64_t within_ms);

/* No run starts after this. on_closed comes once the one under way has ended. */
void timed_task_close(struct timed_task *task);
