/* What the writer thread does with a batch of steps. Private to store/. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "store/db/store.h"

struct writer {
    struct db *db;
    int folder_fd;
    struct store_hooks hooks;
    int log_frames;

    pthread_rwlock_t read_gate; /* readers share it; the writer takes it to truncate the log */
    atomic_llong commits;       /* how many have changed something */

    /* It rises before and after each commit that outdates the cache, so it is odd during one. */
    atomic_llong epoch;
    bool has_cache_triggers; /* false if the database was too damaged for them */
    bool outdates_cache;     /* set by those triggers in the transaction under way */

    atomic_bool needs_gc;
};

void writer_start(struct writer *writer);
struct task *writer_run_batch(struct task *first, void *context); /* The context is the writer. */

/* Runs a step on that connection. Afterwards step->err is ERR_NONE exactly if the step worked. */
bool step_run(struct db_step *step, struct db *db);
