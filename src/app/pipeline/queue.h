/* The rules of the queue: how a version gets a job, and what each end of an attempt does to the job
 * and to its photo. */
#pragma once

#include "model/settings/settings.h"
#include "model/version.h"
#include "store/queue/attempts.h"

/* Background jobs run only when their lane has no other work. */
enum priority { PRIORITY_NORMAL, PRIORITY_BACKGROUND };

MUST_USE bool queue_stage(struct db *db, const struct version *v, enum consumer_id stage,
                          enum priority priority, struct err *e);

/* The stage that a version needs next to become ready: the scan while it is in quarantine, and then
 * the render. */
enum consumer_id queue_next_gate(const struct version *v);
MUST_USE bool queue_resume(struct db *db, const struct version *v, struct err *e); /* Queues it. */

/* The same, after withdrawing the version's jobs that gate `ready`. */
MUST_USE bool queue_restart(struct db *db, const struct version *v, struct err *e);

/* Ends the version's jobs for those consumers, and closes their dead letters. A job that is running
 * loses its lease, so its result will not count. */
MUST_USE bool queue_withdraw(struct db *db, const struct version *v, consumer_set of,
                             struct err *e);

/* Whether the version, as it is now, has any use for a job of that consumer. */
bool queue_is_wanted(enum consumer_id consumer, const struct version *v);

/* The cause to act for while working on the job. It points into the row. */
struct cause queue_cause(const struct inbox_row *row);

MUST_USE bool queue_claim(struct db *db, struct inbox_row *row, int64_t lease_ms, struct err *e);

/* These four end an attempt. The caller holds its lease, or has seen that lease expire. */
MUST_USE bool queue_complete(struct db *db, struct inbox_row *row, enum outcome outcome,
                             struct err *e);

/* Retries the job after a delay, or makes it a dead letter if no retry is left or would help. */
MUST_USE bool queue_fail(struct db *db, struct inbox_row *row, const struct failure *failure,
                         const struct settings *settings, struct err *e);

/* For a fault that was not the job's, and for a stop of the server. Neither uses up a retry. */
MUST_USE bool queue_postpone(struct db *db, struct inbox_row *row, const struct failure *failure,
                             int64_t wait_ms, struct err *e);
MUST_USE bool queue_interrupt(struct db *db, struct inbox_row *row, struct err *e);

/* Adds one to that metric, labelled with the job's consumer and event and the failure's class. */
MUST_USE bool queue_count_failure(struct db *db, const char *metric, const struct inbox_row *row,
                                  const struct failure *failure, struct err *e);
