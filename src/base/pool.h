/* Threads that run blocking tasks for a libuv loop. Every call is made on the loop's thread. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/macros.h"

/* Embed a task in the struct that it works on. The pool owns it from its submission until
 * `done`. */
struct task {
    void (*run)(struct task *, void *thread_state); /* on a thread of the pool */
    void (*done)(struct task *);                    /* afterwards, on the loop */
    bool runs_alone;                                /* it is never in a batch with others */
    struct task *next;
    size_t client_key; /* set by the pool */
    /* Run_batch may add to this. The batch's time is charged to its tasks in proportion to their
     * costs. */
    int64_t cost_ns;
};

struct pool_config {
    const char *name;
    size_t threads;
    bool is_prompt; /* see base/priority.h */
    int niceness;   /* added to that of the process */
    /* The threads wait while this many results are waiting for the loop; 0 means no limit. */
    size_t finished_max;
    bool keeps_a_thread;        /* no one client gets all the threads at once */
    void *const *thread_states; /* one for each thread, or NULL */

    /* If set, a thread takes up to batch_max waiting tasks at once and passes them here, linked
     * through `next`, in place of calling each one's `run`. It returns NULL; or, to stop early, it
     * cuts off the tasks that it has not run and returns them, and they wait again. The threads are
     * woken when the loop is about to wait, so that what one turn of it submits makes one batch. */
    struct task *(*run_batch)(struct task *first, void *thread_state);
    size_t batch_max;
};

struct pool;
struct pool *pool_open(uv_loop_t *loop, const struct pool_config *config);

/* A client key says on whose behalf a task runs. It may be any number or hash, and pool_submit uses
 * 0. The tasks of one key start in the order of their submission. Among keys, the one that has used
 * the least of the pool's time goes first, so that neither a long queue nor slow tasks hold up the
 * others. */
void pool_submit(struct pool *pool, struct task *task);
void pool_submit_for(struct pool *pool, struct task *task, size_t client_key);

size_t pool_unfinished(const struct pool *pool); /* Submitted, and `done` not yet called. */
size_t pool_unfinished_for(const struct pool *pool, size_t client_key);

/* Only once nothing is unfinished. The loop must run on to free the pool. */
void pool_close(struct pool *pool);
