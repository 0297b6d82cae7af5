/* Giving up on a job, and taking it up again. */
#pragma once

#include "model/version.h"
#include "store/queue/inbox.h"

/* Also makes the photo `failed`, if it was waiting for this job. The original stays.
 * That a companion has no thumbnails is nothing for an operator, and makes no letter. */
MUST_USE bool dead_letter_add(struct db *db, struct inbox_row *row, const struct failure *failure,
                              struct err *e);

/* Both are audited, and fail with ERR_CONFLICT if the letter is closed. `reason` may be NULL. */
MUST_USE bool dead_letter_replay(struct db *db, const char *id, const char *reason, struct err *e);
MUST_USE bool dead_letter_discard(struct db *db, const char *id, const char *reason, struct err *e);

/* "Try again": resumes a failed version where it stopped, with fresh attempts. */
MUST_USE bool version_retry(struct db *db, struct version *v, struct err *e);
