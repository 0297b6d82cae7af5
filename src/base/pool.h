/* Threads that run blocking tasks for a libuv loop. Every call is made on the loop's thread. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/macros.h"

/* Embed it in the struct that it works on. It belongs to the pool from submit until `done`. */
struct task {
    void (*run)(struct task *, void *thread_state); /* on a thread of the pool */
    void (*done)(struct task *);                    /* afterwards, on the loop */
    struct task *next;
};

struct pool_config {
    const char *name;
    size_t threads;
    bool is_prompt;      /* see base/priority.h */
    int niceness;        /* added to that of the process */
    size_t finished_max; /* they rest while this many results await the loop; 0 for no limit */
    void *const *thread_states; /* one for each thread, or NULL */

    /* If set, a thread takes up to batch_max waiting tasks at once and passes them here, linked
     * through `next`, in place of calling each one's `run`. */
    void (*run_batch)(struct task *first, void *thread_state);
    size_t batch_max;
};

struct pool;
struct pool *pool_open(uv_loop_t *loop, const struct pool_config *config);

void pool_submit(struct pool *pool, struct task *task); /* Tasks start in the order submitted. */

/* Parties take turns, so that one with a long queue holds up no other. Any hash will do. */
void pool_submit_for(struct pool *pool, struct task *task, size_t party);

size_t pool_unfinished(const struct pool *pool); /* Submitted, and `done` not yet called. */

/* Only once nothing is unfinished. The loop must run once more to free the pool. */
void pool_close(struct pool *pool);
