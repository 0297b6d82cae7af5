/* How far each task that walks the library has come, so that it goes on after a restart. Only the
 * latest run of a task is kept. jobs/cursor_task.h runs them. */
#pragma once

#include "store/db/db.h"

struct task_progress {
    int64_t key;        /* of this run; 0 if the task has never run */
    const char *name;   /* "rescan", or for a backfill the name of its stage */
    int64_t revision;   /* for a backfill, the revision that it brings the library to */
    bool is_automatic;  /* nobody asked for it */
    const char *cursor; /* the last item that is done; "" at first */
    int64_t done;       /* how many items it has looked at, with the two counts below */
    int64_t found;      /* infected files, or versions that got a job */
    int64_t failed;
    int64_t started_ms;
    int64_t ended_ms; /* 0 while it is under way */
};

static inline bool task_is_under_way(const struct task_progress *progress) {
    return progress->key && !progress->ended_ms;
}

/* Zeroes *progress if the task has never run. */
MUST_USE bool cursor_tasks_find(struct db *db, const char *name, struct task_progress *progress,
                                struct err *e);

/* Starts a run from the beginning, in place of the last. It takes the name, the revision and
 * is_automatic, and fills in the rest. */
MUST_USE bool cursor_tasks_start(struct db *db, struct task_progress *progress, struct err *e);

/* Does nothing if another run has started since. */
MUST_USE bool cursor_tasks_save(struct db *db, const struct task_progress *progress, struct err *e);

MUST_USE bool cursor_tasks_forget(struct db *db, const char *name, struct err *e);

/* The backfills that are under way, for `status`. The caller owns the array. */
MUST_USE bool cursor_tasks_backfills_to_json(struct db *db, json_t **list, struct err *e);
