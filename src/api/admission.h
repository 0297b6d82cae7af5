/* Whether the server takes a request at all, once it knows whose it is. For the dispatcher. */
#pragma once

#include "api/request.h"

/* Charges the request to its client: a token, a session, or else an address. Reading, uploading
 * and other changes each have an allowance of their own. */
MUST_USE bool admission_check_rate(struct request *r, struct err *e);

MUST_USE bool admission_check_pause(struct request *r, struct err *e);
