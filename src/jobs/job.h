/* One attempt at a job, and the functions that a consumer supplies for it. A consumer only does the
 * work and reports how it went. Leases, retries and dead letters are handled around it.
 *
 *     load (writer) -> start (loop) -> the consumer's own steps -> job_finish -> record (writer)
 */
#pragma once

#include "app/library.h"
#include "jobs/replica/fetching.h"
#include "store/queue/inbox.h"
#include "workers/launcher.h"
#include "workers/renderer.h"
#include "workers/scanner.h"

#define JOB_OUTPUTS_MAX 4

struct services {
    struct library *library;
    struct scanner *scanner;
    struct renderer *renderer;
    struct launcher launcher;
};

struct job;
typedef bool job_disk_fn(struct job *, struct err *);

/* The code of a row of model/consumer.h. Only `start` is always required. */
struct consumer {
    size_t state_size; /* of job->state */

    /* False while a setting switches it off, or a program that it needs is missing. It then gets no
     * new jobs, and those that it has wait. It is called often and on any thread. */
    bool (*is_enabled)(const struct settings *);

    /* True while a setting says that the stage runs only on versions that someone asks for. */
    bool (*is_on_demand)(const struct settings *);

    /* Whether the stage applies to a version that is ready, or that has failed after a clean scan.
     * Every stage has it, except the scan, which has no backfill. */
    bool (*is_needed)(const struct version *);

    /* True while the settings or a missing program leave out a version that is_needed takes. */
    bool (*is_spared)(const struct settings *, const struct version *);

    /* What the stage can do with these settings and the installed programs, as words with a space
     * after each. When a word is new, the stage runs again on the whole library. */
    const char *(*abilities)(struct arena *, const struct settings *);

    /* In the transaction that claims the job. It reads what the work needs, lists the files that it
     * may write in job->outputs, and may set job->failure. */
    bool (*load)(struct db *, struct job *, struct err *);

    /* On the loop. It starts work that is safe to repeat, and that ends in one call of job_finish.
     */
    void (*start)(struct job *);

    /* On the loop, when the server stops: ends the work early if a worker has it. A job_render is
     * ended without it. */
    void (*cancel)(struct job *);

    /* In the transaction that ends the attempt: `record` after a success, `record_failure` after a
     * failure. They are called only if the attempt still holds its lease, and job->version, which
     * has been read again, still has a use for it. */
    bool (*record)(struct db *, struct job *, struct err *);
    bool (*record_failure)(struct db *, struct job *, struct err *);

    void (*release)(struct job *); /* on the loop, last of all; also if `start` was never called */
};

#define DECLARE_CONSUMER(ID, NAME, ...) extern const struct consumer NAME##_consumer;
CONSUMER_ROWS(DECLARE_CONSUMER)
extern const struct consumer *const consumer_code[CONSUMER_COUNT];

bool consumer_is_enabled(enum consumer_id id, const struct settings *settings);

/* Whether new uploads get a job of that stage, and the library a backfill. */
bool consumer_is_automatic(enum consumer_id id, const struct settings *settings);

struct job {
    /* For the consumer to read. */
    const struct services *services;
    enum consumer_id id;
    struct arena arena;
    struct inbox_row row;
    struct version version; /* zeroed for a job that only reports an event */
    int64_t revision;       /* of the stage, when the job was claimed */
    int fd;                 /* the version's file, after job_open_bytes */
    struct render render;   /* the answer to the last job_render */

    /* For the consumer to set. */
    void *state;            /* starts zeroed */
    struct failure failure; /* stays zeroed on success */
    const char *result;     /* a stage's text for store/queue/stage_results.h, or NULL */
    int64_t cpu_us;         /* that its worker has used */
    bool keeps_its_place;   /* in the lane, after a failure that is not the job's fault */
    int64_t postpone_ms;    /* after such a failure: the least that this job alone waits */
    int64_t retry_after_ms; /* after a failure: how long its whole lane must wait */

    /* The keys of the files that it may write. Each is removed later, unless `record` refers to it.
     */
    const char *outputs[JOB_OUTPUTS_MAX];

    /* The runner's. */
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
    void (*after_render)(struct job *); /* NULL unless the renderer has the job */
    bool waits_for_fetch;
    bool waits_alone; /* its original cannot be fetched, which is no reason for its lane to wait */
    struct fetch_waiter fetch_waiter;
    struct task task;
    struct db_step step;
    bool is_unrecorded; /* its end could not be written; job_finish must be called again */
};

/* Runs `work` on the disk pool, and then `next` on the loop. A failure ends the job instead. */
void job_on_disk(struct job *job, job_disk_fn *work, void (*next)(struct job *));

/* For job_on_disk. Opens the version's file as job->fd, after checking its hash. If the
 * file must first be fetched from the bucket, the whole `work` runs again once it is there. */
job_disk_fn job_open_bytes;

/* Has the renderer read job->fd, and then runs `next`, also after a failure, which is then in
 * job->failure. The answer goes into the job's arena, unless the request names another. */
void job_render(struct job *job, struct render request, void (*next)(struct job *));

/* On the disk pool. Stores the bytes durably under a key of job->outputs, and describes that file.
 */
MUST_USE bool job_write_output(struct job *job, const char *key, const void *bytes, size_t size,
                               struct blob *file, struct err *e);

/* Lets the lane's next job start, once only writing to the disk is left. Call it at most once. */
void job_release_slot(struct job *job);

/* Records job->failure, or success if there is none. */
void job_finish(struct job *job);

/* For the runner. job_claim claims the ready job of that inbox row, and sets *job. */
MUST_USE bool job_claim(struct db *db, const struct services *services, int64_t inbox_key,
                        struct job **job, struct err *e);
void job_start(struct job *job);
void job_cancel(struct job *job);
void job_free(struct job *job);
