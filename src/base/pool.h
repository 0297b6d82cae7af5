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
    size_t client_key; /* the pool's own */
    int64_t cost_ns; /* for run_batch to add to: the batch's time is charged in these proportions */
};

struct pool_config {
    const char *name;
    size_t threads;
    bool is_prompt;      /* see base/priority.h */
    int niceness;        /* added to that of the process */
    size_t finished_max; /* they rest while this many results await the loop; 0 for no limit */
    bool keeps_a_thread; /* no party gets all the threads at once */
    void *const *thread_states; /* one for each thread, or NULL */

    /* If set, a thread takes up to batch_max waiting tasks at once and passes them here, linked
     * through `next`, in place of calling each one's `run`. It returns NULL; or, to stop early, it
     * cuts off the tasks that it has not run and returns them, and they wait again. */
    struct task *(*run_batch)(struct task *first, void *thread_state);
    size_t batch_max;
};

struct pool;
struct pool *pool_open(uv_loop_t *loop, const struct pool_config *config);

/* A party's tasks start in the order submitted. Among parties, the one that has used the least of
 * the pool's time goes first, so neither a long queue nor slow tasks hold up the others. Any number
 * or hash will do for a party; pool_submit uses 0. */
void pool_submit(struct pool *pool, struct task *task);
void pool_submit_for(struct pool *pool, struct task *task, size_t client_key);

size_t pool_unfinished(const struct pool *pool); /* Submitted, and `done` not yet called. */
size_t pool_unfinished_for(const struct pool *pool, size_t client_key);

/* Only once nothing is unfinished. The loop must run once more to free the pool. */
void pool_close(struct pool *pool);
