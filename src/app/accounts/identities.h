/* Signing in through the OpenID Connect provider, once it has said who the person is.
 *
 * An identity gets into an account only if it was linked from that account, or accepted an
 * invitation. A matching name or address is never enough, and a stranger gets no account.
 *
 * `flow_hash` is the hash of the cookie that ties the steps of one sign-in to one browser. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

#define OIDC_FLOW_LIFETIME_MS (15 * MINUTE_MS)

/* Notes that the flow is to link an identity to the account, whose password has been checked. */
MUST_USE bool identity_expect_link(struct db *db, const struct user *user, const char *flow_hash,
                                   struct err *e);
MUST_USE bool identity_unlink(struct db *db, const struct user *user, struct err *e);

struct identity_sign_in {
    struct identity identity;
    const char *flow_hash;
    int64_t signed_in_key;  /* the account of the browser's session, or 0 */
    const char *invitation; /* its token, or NULL */
    const char *username;   /* for the invitation; may be NULL */

    /* The outcome. */
    struct user user;
    enum { IDENTITY_LINKED, IDENTITY_MAY_SIGN_IN, IDENTITY_NEEDS_CODE } outcome;
};
MUST_USE bool identity_sign_in(struct db *db, struct identity_sign_in *s, struct err *e);

/* After IDENTITY_NEEDS_CODE: ends the flow, and gives the account for which to open the session. */
MUST_USE bool identity_resume(struct db *db, const char *flow_hash, struct user *user,
                              struct err *e);
