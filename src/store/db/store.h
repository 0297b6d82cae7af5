/* The database's threads: one writer that commits in batches, and a few readers. The caller must
 * hold the data folder's lock. Every call is made on the loop, and only store_open and store_close
 * block. */
#pragma once

#include <uv.h>

#include "base/pool.h"
#include "store/db/db.h"

#define STORE_FILE "sleetgarden.db"

/* What a request for a thumbnail has read stays current until a commit changes something that it
 * may depend on (store/db/cache_triggers.h), or until a deadline in it passes. */
struct validity {
    int64_t epoch;
    int64_t expires_ms; /* on the monotonic clock */
};

/* One function to run on a database thread. Embed the step in the struct that it works on. A read
 * sees one snapshot. A write is undone if `run` fails; its `done` is called after the commit, and
 * gets an error if the commit failed. */
struct db_step {
    bool (*run)(struct db_step *, struct db *, struct err *); /* on a thread of the store */
    void (*done)(struct db_step *);                           /* on the loop */
    struct arena *arena;
    const struct cause *cause;
    size_t client_key;        /* clients share the threads by time; see base/pool.h */
    bool is_large;            /* a write that may run thousands of statements: it begins a batch */
    bool is_brief;            /* a read of a few rows: it may share a transaction with others */
    struct err err;           /* for `done`: ERR_NONE if it worked */
    struct validity validity; /* for `done`, after a read */

    struct task task;
    struct store *store;
};

struct store_hooks {
    /* Runs on the writer's connection before any step. If it fails, store_open fails too, unless
     * the database is damaged. */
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
void store_run_gc(struct store *store); /* Runs the gc hook even if nothing else is written. */

/* Whether a read's result is still true. It turns false before any reader can see a new commit. */
bool store_is_current(const struct store *store, struct validity validity);

/* Whether SQLite has reported damage, or store_set_damaged has. Any thread may call these. */
bool store_is_damaged(const struct store *store);
void store_set_damaged(struct store *store, bool is_damaged);

void store_close(struct store *store); /* Only once every step is done. */
