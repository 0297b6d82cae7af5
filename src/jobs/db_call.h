/* Lets straight-line code on a thread of its own use the database: the thread hands a step to the
 * loop, and sleeps until that is done. Each such thread has one db_caller. */
#pragma once

#include "store/db/store.h"

typedef bool db_call_fn(struct db *db, void *context, struct err *e);

struct db_caller {
    /* Set by the owner before db_caller_open. */
    struct store *store;
    struct arena *arena;
    const struct cause *cause;

    struct db_step step; /* after a read, it has its validity */

    /* Private. */
    uv_async_t signal; /* its `data` is the owner's */
    uv_sem_t done;
    bool is_write;
    db_call_fn *run;
    void *context;
};

/* On the loop. Close it only once its thread makes no more calls. `on_closed` gets a handle whose
 * `data` is `owner`. */
void db_caller_open(struct db_caller *caller, uv_loop_t *loop, void *owner);
void db_caller_close(struct db_caller *caller, uv_close_cb on_closed);

/* On the caller's thread. */
MUST_USE bool db_call_read(struct db_caller *caller, db_call_fn *run, void *context, struct err *e);
MUST_USE bool db_call_write(struct db_caller *caller, db_call_fn *run, void *context,
                            struct err *e);
