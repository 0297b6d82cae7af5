/* Limits on wrong passwords. A try is taken before the password is checked, so that guesses in
 * parallel count too, and is given back if it was right. */
#pragma once

#include "api/core/request.h"

enum { THROTTLE_PAIR, THROTTLE_ADDRESS, THROTTLE_SUBJECT, THROTTLE_COUNT };

struct try {
    const struct allowance *allowances;
    const char *buckets[THROTTLE_COUNT];
};

MUST_USE bool throttle_account(struct request *r, const char *username, struct try *try,
                               struct err *e);
MUST_USE bool throttle_link(struct request *r, const char *share_id, struct try *try,
                            struct err *e);
void throttle_give_back(struct request *r, const struct try *try);
