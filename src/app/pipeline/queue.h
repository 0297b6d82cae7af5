/* The rules of the queue: what each end of an attempt does to its job, and to the job's photo. */
#pragma once

#include "model/settings/settings.h"
#include "model/version.h"
#include "store/queue/attempts.h"

/* Asks for what the version needs next: the scan while it is in quarantine, else thumbnails. */
MUST_USE bool queue_resume(struct db *db, const struct version *v, struct err *e);
enum event_type queue_request_for(const struct version *v);

/* Asks for new thumbnails, behind all other work. */
MUST_USE bool queue_in_background(struct db *db, const struct version *v, struct err *e);

/* Whether the version still waits for what this job does. */
bool queue_is_wanted(const struct inbox_row *row, const struct version *v);

/* What to act for while working on the job. It points into the row. */
struct cause queue_cause(const struct inbox_row *row);

MUST_USE bool queue_claim(struct db *db, struct inbox_row *row, int64_t lease_ms, struct err *e);

/* The ends of an attempt, for whoever holds its lease or has seen that lease lapse. */
MUST_USE bool queue_complete(struct db *db, struct inbox_row *row, enum outcome outcome,
                             struct err *e);
MUST_USE bool queue_fail(struct db *db, struct inbox_row *row, const struct failure *failure,
                         const struct settings *settings, struct err *e);

/* Neither is charged: the fault was not the job's, or the server stopped. */
MUST_USE bool queue_postpone(struct db *db, struct inbox_row *row, const struct failure *failure,
                             int64_t wait_ms, struct err *e);
MUST_USE bool queue_interrupt(struct db *db, struct inbox_row *row, struct err *e);

/* Ends every job of the version, and closes its dead letter; a running one loses its lease. */
MUST_USE bool queue_withdraw(struct db *db, const struct version *v, struct err *e);

MUST_USE bool queue_count_failure(struct db *db, const char *metric, const struct inbox_row *row,
                                  const struct failure *failure, struct err *e);
