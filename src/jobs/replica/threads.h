/* The replicator's threads and what they share. Private to jobs/replica/.
 *
 * Reading files, encrypting and talking to the store all block, so each thread runs straight-line
 * code with a client of its own. The senders upload originals (sender.c). The fetchers download
 * evicted ones for their readers (fetching.c). The coordinator does the rest, one thing at a time
 * (coordinator.c). */
#pragma once

#include <pthread.h>

#include "app/replica/snapshots.h"
#include "jobs/db_call.h"
#include "jobs/replica/fetching.h"
#include "jobs/replica/replicator.h"
#include "store/replica/replica_originals.h"
#include "store/replica/replica_state.h"

#define SENDERS 4
#define FETCHERS 3
#define REPLICA_THREADS (1 + SENDERS + FETCHERS)
#define FETCHES_MAX 16
#define USES_MAX 256

struct replica_thread {
    struct replicator *replicator;
    struct library *library;
    void (*run)(struct replica_thread *);
    struct task task;
    struct db_caller db;
    struct cause cause;
    struct arena arena; /* released after each piece of work */
    struct bucket bucket;
    struct hash claim; /* the original whose object only this thread may change, or "" */
};

/* The senders' share of `replica verify`. */
struct verification {
    struct hash cursor; /* the last original that a sender has taken */
    bool has_more;
    int in_progress;
    int64_t checked;
    int64_t checked_bytes;
    int64_t missing;
    int64_t damaged;
    int64_t repaired;
    json_t *findings;
    struct err err; /* what has stopped it */
};

struct fetch {
    enum { FETCH_FREE, FETCH_QUEUED, FETCH_RUNNING, FETCH_DONE, FETCH_FAILED } state;
    int64_t number; /* the lowest goes first */
    struct original original;
    int fd; /* once it is done */
    bool was_opened;
    struct err err;     /* once it has failed */
    int64_t expires_ms; /* after either */
};

/* The originals that were downloaded since the database was last told. */
struct uses {
    struct hash items[USES_MAX];
    size_t count;
};

STAILQ_HEAD(replica_commands, replica_command);

struct replicator {
    struct library *library;
    struct pool *pool;
    struct replica_thread threads[REPLICA_THREADS];
    uv_async_t command_ended;
    uv_async_t fetch_ended;
    uv_timer_t retry_timer;
    STAILQ_HEAD(, fetch_waiter) waiters; /* only the loop uses these */
    int open_handles;
    char correlation_id[40];
    atomic_bool is_started;
    atomic_bool is_stopping;
    atomic_llong sent; /* since the start */
    atomic_llong sent_bytes;

    /* Guards the claims. A thread holds it from reading a row to claiming its original, so the loop
     * must never take it. It comes before `lock`. */
    pthread_mutex_t claims_lock;
    int64_t arrival_seen_ms; /* it guards these two as well; see must_yield in sender.c */
    int64_t last_taken_ms;

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t wake_coordinator;
    pthread_cond_t wake_senders;
    struct replica_commands commands; /* the first is under way */
    struct replica_commands ended_commands;

    bool is_connected; /* the bucket is known to be this library's, and these are its keys */
    struct replica_keys keys;

    bool may_have_work; /* for a sender */
    int send_failures;  /* in a row */
    struct err send_error;
    int64_t send_again_ms;
    struct verification *verification; /* or NULL */

    pthread_cond_t wake_fetchers;
    struct fetch fetches[FETCHES_MAX];
    int64_t fetch_count;
    struct err outage;
    int64_t outage_until_ms;
    struct uses uses;
};

/* With `lock` held: waits for a signal, for at most that long. */
void replicator_wait(struct replicator *r, pthread_cond_t *condition, int64_t most_ms);
int64_t replicator_backoff_ms(const struct replicator *r, int failures);

/* With `claims_lock` held: claims the original, unless another thread has. */
bool claim_take(struct replica_thread *t, const char *sha256);
void claim_release(struct replica_thread *t);

/* Fails while the library is paused or its database is damaged. Its rows may be wrong then. */
MUST_USE bool replica_check_trusted(struct library *library, struct err *e);

/* Reads an original from the bucket into `fd`, or only checks it if that is -1. If the object is
 * missing or damaged, the database is told. */
MUST_USE bool replica_download(struct replica_thread *t, const struct original *original, int fd,
                               struct err *e);

void fetching_open(struct replicator *r);
void fetching_close(struct replicator *r, uv_close_cb on_closed);

void fetcher_run(struct replica_thread *t);
void sender_run(struct replica_thread *t);
void coordinator_run(struct replica_thread *t);

/* The coordinator's steps. */

/* Makes sure that the bucket is this library's, or takes an empty one, and then lets the senders
 * work. It writes nothing to any other. */
MUST_USE bool replica_connect(struct replica_thread *t, struct err *e);

/* Compares the bucket's listing with the database, and has what the bucket lacks sent again. */
MUST_USE bool replica_audit(struct replica_thread *t, struct err *e);

/* A number that changes when the library does. */
MUST_USE bool replica_read_change_count(struct replica_thread *t, int64_t *count, struct err *e);

struct snapshot_lists {
    struct bucket_snapshots listed;
    struct own_snapshots own;
    size_t foreign;
};

/* Also brings the database's list into line with the bucket's, and clears away unfinished ones. */
MUST_USE bool replica_list_snapshots(struct replica_thread *t, struct snapshot_lists *lists,
                                     struct err *e);
MUST_USE bool replica_take_snapshot(struct replica_thread *t, int64_t *change_count, struct err *e);
MUST_USE bool replica_remove_snapshot(struct replica_thread *t, const char *name, struct err *e);

MUST_USE bool replica_prune_snapshots(struct replica_thread *t, int64_t *removed, struct err *e);
MUST_USE bool replica_prune_originals(struct replica_thread *t, int64_t *removed, struct err *e);

/* Evicts or brings back some originals, and sets *has_more if it should be called again. */
MUST_USE bool replica_balance(struct replica_thread *t, bool *has_more, struct err *e);
MUST_USE bool replica_save_uses(struct replica_thread *t, struct err *e);

/* Fetches the originals that are marked as lost, if the bucket has them. */
MUST_USE bool replica_repair_lost(struct replica_thread *t, struct err *e);

/* An evicted original has a file again after a restore, a kill, or an upload of the same bytes. */
MUST_USE bool replica_unmark_if_local(struct replica_thread *t, const struct original *original,
                                      struct err *e);

/* Reads every snapshot back. If any is damaged, it takes a new one. */
MUST_USE bool replica_verify_snapshots(struct replica_thread *t, struct verification *v,
                                       struct err *e);

/* Counts a finding. `cause` is ERR_NOT_FOUND or ERR_CHECKSUM. */
void verification_add(struct verification *v, const char *kind, enum err_code cause,
                      const char *subject, bool is_repaired);
