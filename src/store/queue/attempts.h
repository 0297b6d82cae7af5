/* A row for each time that a job was started. */
#pragma once

#include "model/failure.h"
#include "store/queue/inbox.h"

enum outcome { OUTCOME_SUCCEEDED, OUTCOME_FAILED, OUTCOME_INTERRUPTED, OUTCOME_SUPERSEDED };
extern const char *const outcome_names[];

/* Sets row->attempt_key. */
MUST_USE bool attempts_start(struct db *db, struct inbox_row *row, struct err *e);

/* Ends the row's attempt, and gives a line about it for the history. `failure` may be NULL. */
MUST_USE bool attempts_end(struct db *db, const struct inbox_row *row, enum outcome outcome,
                           const struct failure *failure, const char **summary, struct err *e);

/* Deletes the record of an attempt that never reached its receiver, since a long outage would leave
 * thousands of them. */
MUST_USE bool attempts_forget(struct db *db, const struct inbox_row *row, struct err *e);

/* Why the job's newest attempt failed. Sets *error to NULL if it has not. */
MUST_USE bool attempts_last_error(struct db *db, int64_t inbox_key, const char **error,
                                  struct err *e);
