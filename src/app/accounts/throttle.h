/* Rate limits on wrong passwords and codes, and on new guests. A try is taken before the password
 * is checked, so that parallel guesses count too, and is given back if the password was right. */
#pragma once

#include "base/arena.h"
#include "base/err.h"
#include "base/limiter.h"

/* A try counts in three buckets: for the target (an account or a link), for the client's address,
 * and for that pair. */
enum { THROTTLE_PAIR, THROTTLE_ADDRESS, THROTTLE_TARGET, THROTTLE_COUNT };

struct throttle {
    struct limiter *limiter;
    struct arena *arena;
    const char *address;     /* the client's */
    int64_t *retry_after_ms; /* set when a call fails with ERR_THROTTLED */

    /* The try that was last taken. */
    const struct allowance *allowances;
    const char *buckets[THROTTLE_COUNT];
};

MUST_USE bool throttle_account(struct throttle *t, const char *username, struct err *e);
MUST_USE bool throttle_code(struct throttle *t, const char *username, struct err *e);
MUST_USE bool throttle_link(struct throttle *t, const char *link_id, struct err *e);
void throttle_give_back(const struct throttle *t);

/* Each guest has rate limits of their own, so one address may only create so many guests. */
MUST_USE bool throttle_new_guest(const struct throttle *t, struct err *e);

/* Anyone may begin a sign-in through the provider, and each makes this server call it. */
MUST_USE bool throttle_provider_call(const struct throttle *t, struct err *e);
