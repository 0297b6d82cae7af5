/* Idempotency-Key, for every route that creates something. The dispatcher calls these in its steps.
 *
 * The first request holds its key in memory until it is answered, so the key is free again the
 * moment that request dies. Its answer is kept in the transaction of its effect. */
#pragma once

#include "api/core/request.h"

/* Before admit. Sets r->is_repeat if an answer is kept, else asks for a turn on the key. */
MUST_USE bool idempotency_admit(struct request *r, struct err *e);

/* For a repeat, once its body has been read: gives the kept answer, if the payload is the same. */
MUST_USE bool idempotency_replay(struct request *r, struct err *e);

/* After write. Keeps a success. */
MUST_USE bool idempotency_record(struct request *r, struct err *e);
