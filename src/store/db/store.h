/* The database: one writer thread that commits in batches, and a few readers. The caller must hold
 * the data folder's lock. Every call is made on the loop; only open, close and store_read_at_once
 * can block. */
#pragma once

#include <uv.h>

#include "base/pool.h"
#include "store/db/db.h"

#define STORE_FILE "sleetgarden.db"

/* What a read has seen is current until the next commit, or until a deadline in it passes. */
struct validity {
    int64_t epoch;
    int64_t lapses_ms; /* on the monotonic clock */
};

/* Embed it in the struct that it works on. A read sees one snapshot. A write runs in a savepoint
 * that is undone if `run` fails; `done` comes after the commit, which can still fail it. */
struct db_step {
    bool (*run)(struct db_step *, struct db *, struct err *); /* mostly on a thread of the store */
    void (*done)(struct db_step *);                           /* on the loop */
    struct arena *arena;
    const struct cause *cause;
    size_t client_key;        /* parties share the threads by time; see base/pool.h */
    bool is_large;            /* a write that may run thousands of statements: it begins a batch */
    struct err err;           /* for `done`: ERR_NONE if it worked */
    struct validity validity; /* for `done`, after a read */

    struct task task;
    struct store *store;
};

struct store_hooks {
    /* With the writer's connection, before any step. Only damage to the database may fail it
     * without failing the opening. */
    bool (*on_open)(struct db *db, void *context, struct err *e);

    /* On the writer, in a transaction of its own after a commit and before that commit's answers.
     * It sees only what is durable, so it may unlink files. It sets *has_more to run again. */
    bool (*gc)(struct db *db, void *context, bool *has_more, struct err *e);

    void (*on_commit)(void *context); /* on the loop, after commits that changed something */
    void *context;
};

struct store;

/* Creates and migrates the database in that folder. NULL on failure. */
struct store *store_open(uv_loop_t *loop, const char *folder, int folder_fd,
                         const struct store_hooks *hooks, struct err *e);

void store_read(struct store *store, struct db_step *step);
void store_write(struct store *store, struct db_step *step);
void store_run_gc(struct store *store); /* Runs the hook even if nothing else is written. */

/* For a short read of pages that are in memory: `run` and `done` are called before it returns,
 * unless the log is being truncated, when it is an ordinary read. */
void store_read_at_once(struct store *store, struct db_step *step);

/* False from before a commit can be seen by anyone. */
bool store_is_current(const struct store *store, struct validity validity);

/* Whether SQLite has reported damage, or it was set. From any thread. */
bool store_is_damaged(const struct store *store);
void store_set_damaged(struct store *store, bool is_damaged);

void store_close(struct store *store); /* Only once every step is done. */
