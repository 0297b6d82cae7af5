/* The work queue. A row is one consumer's job on one event, and moves through these states:
 *
 *     ready -> running -> done
 *       ^         |-----> dead -> (replayed) ready
 *       '- delayed <'
 *
 * A running job holds a lease, which the runner renews. If the lease expires, the job is taken
 * back, and the result of that attempt no longer counts. */
#pragma once

#include "model/consumer.h"
#include "model/sender.h"
#include "model/version.h"
#include "store/db/db.h"

struct inbox_row {
    int64_t key; /* 0 if none was found */
    const char *consumer;
    const char *lane;
    int64_t owner_key;
    struct sender sender; /* whose share of the workers it uses; zeroed for background work */
    int64_t version_key;  /* 0 if the job is about no version */
    const char *event_id;
    enum event_type event_type; /* EVENT_NONE if the event cannot be understood */
    const char *event_name;     /* the type as it is stored; NULL if it cannot be understood */
    const char *correlation_id;
    const char *causation_id; /* the request or event that led to this event */
    int64_t attempt_key;      /* of the attempt that holds the lease, or 0 */
    int64_t due_steady_ms;    /* the end of its delay or lease, or 0 */
    int64_t attempts;         /* that count towards the limit on retries */
    int64_t interruptions;    /* how often in a row the server stopped while it ran */
};

enum inbox_state { INBOX_READY, INBOX_DELAYED, INBOX_RUNNING, INBOX_DONE, INBOX_DEAD };

MUST_USE bool inbox_find(struct db *db, int64_t key, struct inbox_row *row, struct err *e);

struct ready_job {
    int64_t key; /* 0: there is none */
    struct sender sender;
};

/* The oldest ready job of the first sender who has one in that lane, going by owner and then by
 * link, and starting at `from`. It leaves out background work, which has a function of its own. */
MUST_USE bool inbox_next_ready(struct db *db, const char *lane, struct sender from,
                               struct ready_job *job, struct err *e);
MUST_USE bool inbox_next_background(struct db *db, const char *lane, int64_t *key, struct err *e);

/* Puts the version's background job ahead of the other background jobs of its lane. */
MUST_USE bool inbox_advance(struct db *db, int64_t version_key, enum consumer_id consumer,
                            struct err *e);

/* A running job whose lease ends at that time or before; row->key is 0 if there is none. */
MUST_USE bool inbox_next_expired(struct db *db, int64_t steady_ms, struct inbox_row *row,
                                 struct err *e);

/* Of the version's jobs for those consumers: the oldest that is ready, delayed or running, and the
 * newest that is dead. Both zero *row if there is none. */
MUST_USE bool inbox_find_open(struct db *db, int64_t version_key, consumer_set of,
                              struct inbox_row *row, struct err *e);
MUST_USE bool inbox_find_dead(struct db *db, int64_t version_key, consumer_set of,
                              struct inbox_row *row, struct err *e);

/* Stores the row's counts with a new state, which for delayed and running lasts `for_ms`. */
MUST_USE bool inbox_save(struct db *db, const struct inbox_row *row, enum inbox_state state,
                         int64_t for_ms, struct err *e);

/* Extends the lease, unless it has expired or another attempt holds it. */
MUST_USE bool inbox_renew(struct db *db, const struct inbox_row *row, int64_t lease_ms,
                          struct err *e);

/* Makes the delayed jobs that are due ready. */
MUST_USE bool inbox_wake_due(struct db *db, struct err *e);

/* How long until a delay or a lease ends; -1 if there is none. */
MUST_USE bool inbox_time_to_next(struct db *db, int64_t *wait_ms, struct err *e);

/* Whether any version of the photo has an unfinished job for those consumers. */
MUST_USE bool inbox_has_work_for_photo(struct db *db, int64_t photo_key, consumer_set of,
                                       bool *has_work, struct err *e);

/* The versions that are `scanning` or `scanned`, and have no unfinished job for those consumers. */
MUST_USE bool inbox_list_jobless(struct db *db, consumer_set of, struct version_list *list,
                                 struct err *e);

/* Whether a job that is not background work is ready or running in that lane. */
MUST_USE bool inbox_is_busy(struct db *db, const char *lane, bool *is_busy, struct err *e);

struct lane_depth {
    int64_t ready;
    int64_t delayed;
    int64_t running;
    int64_t oldest_ms; /* when the oldest of them was queued; 0 if there is none */
};
MUST_USE bool inbox_measure(struct db *db, const char *lane, struct lane_depth *depth,
                            struct err *e);
