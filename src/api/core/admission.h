/* The limits that the dispatcher applies to a request once it knows the caller. */
#pragma once

#include "api/core/request.h"

/* Charges the request to its client: a token, a session, or else an address. Reading, uploading
 * and other changes each have an allowance of their own. */
MUST_USE bool admission_check_rate(struct request *r, struct err *e);

/* Refuses an upload while uploads are paused or a storage folder is unavailable. */
MUST_USE bool admission_check_pause(struct request *r, struct err *e);

/* On the writer. Runs the step, and charges what it adds to the database to its caller; see
 * app/accounts/row_allowance.h. */
MUST_USE bool admission_run_write(struct request *r, step_fn *write, struct err *e);

/* The same charge, for a step that writes for an account which is not its caller. */
MUST_USE bool admission_charge_rows(struct request *r, const struct user *payer,
                                    int64_t pages_before, struct err *e);

/* Whether the request's write may touch thousands of rows; see is_large in store/db/store.h. */
bool admission_is_large(const struct request *r);

/* ERR_BUSY if a caller who is not signed in must not join the queue of passwords to check. */
MUST_USE bool admission_check_passwords(const struct request *r, struct err *e);
