/* The stored answers to requests that had an Idempotency-Key. */
#pragma once

#include "store/db/db.h"

struct kept_answer {
    int64_t owner_key;
    const char *name;
    const char *fingerprint; /* a hash of the request; NULL if no answer was found */
    const char *answer;
};

MUST_USE bool idempotency_find(struct db *db, struct kept_answer *kept, struct err *e);
MUST_USE bool idempotency_keep(struct db *db, const struct kept_answer *kept, int64_t lifetime_ms,
                               struct err *e);
