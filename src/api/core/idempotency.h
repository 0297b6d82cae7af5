/* The Idempotency-Key header, for every route that creates something. The dispatcher calls these
 * around the route's own steps.
 *
 * The first request with a key holds a lock on it in memory, so the key is free again as soon as
 * that request dies. Its answer is stored in the same transaction as its effect. */
#pragma once

#include "api/core/request.h"

/* Before the admit step. Sets r->is_repeat if an answer is stored, or else asks for the key's
 * lock. */
MUST_USE bool idempotency_admit(struct request *r, struct err *e);

/* For a repeat, once its body has been read. Replies with the stored answer, or fails with
 * ERR_KEY_REUSED if the first request had different content. */
MUST_USE bool idempotency_replay(struct request *r, struct err *e);

/* After the write step. Stores the answer if it is a success. */
MUST_USE bool idempotency_record(struct request *r, struct err *e);
