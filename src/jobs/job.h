/* One attempt at an inbox row, and the consumers that make such attempts. */
#pragma once

#include "app/library.h"
#include "store/queue/inbox.h"
#include "workers/renderer.h"
#include "workers/scanner.h"

struct services {
    struct library *library;
    struct scanner *scanner;
    struct renderer *renderer;
};

struct job;
typedef bool job_disk_fn(struct job *, struct err *);

/* Consumers report and the runner decides: none knows about leases or retries. */
struct consumer {
    size_t state_size;
    bool (*is_ready)(const struct services *); /* may be NULL */

    /* In the transaction of the claim. It fills job->outputs, and may set job->failure. */
    bool (*load)(struct db *, struct job *, struct err *);

    /* Launches work that is safe to repeat, and that ends in one job_finish. */
    void (*start)(struct job *);

    /* Ends that work early, if it is with a worker. May be NULL. */
    void (*cancel)(struct job *);

    /* In the transaction that ends the attempt, if it still holds the lease and job->version,
     * read afresh, still waits for it. `record` follows success and `record_failure` a
     * failure; either may be NULL. */
    bool (*record)(struct db *, struct job *, struct err *);
    bool (*record_failure)(struct db *, struct job *, struct err *);

    void (*release)(struct job *); /* on the loop, after a started job has ended; may be NULL */
};
extern const struct consumer signal_consumer, scan_consumer, render_consumer;
extern const struct consumer notification_consumer, redis_consumer, webhook_consumer;

struct job {
    const struct services *services;
    const struct consumer *consumer;
    struct arena arena;
    struct inbox_row row;
    struct version version; /* zeroed for a job that only tells news */
    void *state;            /* the consumer's, zeroed */

    struct failure failure;
    bool keeps_its_place; /* after a failure that is not its fault; else the others go first */
    int64_t cpu_us;       /* its worker's */
    int fd;               /* the version's bytes, after job_open_bytes */
    const char *outputs[VARIANT_COUNT]; /* keys it may write; cleared away unless recorded */

    /* The runner's. */
    const char *lane;
    struct cause cause;
    bool is_cancelled;
    int64_t backoff_ms; /* how long to wait if a failure is not the job's fault */
    int64_t started_ms;
    int64_t charged_ms; /* how much of its time its sender has been charged for */
    bool has_released_slot;
    void (*on_release_slot)(struct job *, void *context);
    void (*on_end)(struct job *, void *context);
    void *context;
    struct job *next;

    job_disk_fn *disk_work;
    void (*after_disk_work)(struct job *);
    struct task task;
    struct db_step step;
    bool is_unrecorded; /* its end could not be written; job_finish must be called again */
};

/* For consumers. Runs `work` on the disk pool and then `next`; a failure ends the job instead. */
void job_on_disk(struct job *job, job_disk_fn *work, void (*next)(struct job *));
job_disk_fn job_open_bytes;

/* Its worker is done and only the disk is left, so the lane's next job may start. At most once. */
void job_release_slot(struct job *job);

/* Records job->failure, or success if there is none, and then calls on_end. */
void job_finish(struct job *job);

/* For the runner. Claims the ready job of that inbox row; *job is NULL if it was not claimed. */
MUST_USE bool job_claim(struct db *db, const struct services *services, const char *lane,
                        int64_t inbox_key, struct job **job, struct err *e);
void job_start(struct job *job);
void job_free(struct job *job);

const struct consumer *consumer_of_lane(const char *lane);
