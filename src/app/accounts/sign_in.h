/* Signing in: sessions, the check of a password, changing it, and creating the first account.
 *
 * Hashing is too slow for a reader or the writer, so a use of a password takes three calls: `begin`
 * on a reader, `verify` on the password pool, and `finish` on the writer. */
#pragma once

#include "app/accounts/throttle.h"
#include "store/accounts/sessions.h"
#include "store/accounts/tokens.h"

#define SESSION_LIFETIME_MS (30 * DAY_MS)

/* What a browser brings to a sign-in, besides the proof of who it is. */
struct session_request {
    struct throttle throttle;
    const char *code;          /* of the second factor, or NULL */
    const char *replaced_hash; /* the session that the browser had before, or NULL */
};

/* Every way of signing in ends here, and has the account's second factor checked. The caller gives
 * the session's address and user agent, and this fills in the rest. */
MUST_USE bool session_open(struct db *db, const struct user *user, struct session_request *request,
                           struct session *session, struct err *e);

/* These find the account behind the hash of a cookie or of a token. They fail with ERR_NOT_FOUND
 * if the hash is unknown or expired, or the account is disabled. */
MUST_USE bool session_find_user(struct db *db, const char *hash, struct user *user, struct err *e);
MUST_USE bool token_find_user(struct db *db, struct token *token, struct user *user, struct err *e);

struct sign_in {
    struct throttle throttle;
    const char *password;
    struct user user; /* set by `begin`, and all zero for an unknown name */
};

/* An unknown name fails only in `verify`, with the message and after the time of a wrong password.
 * `finish` reads the account again, and fails if it or its password has gone since `begin`. */
MUST_USE bool sign_in_begin(struct db *db, struct sign_in *s, const char *username, struct err *e);
MUST_USE bool sign_in_verify(const struct sign_in *s, struct err *e);
MUST_USE bool sign_in_finish(struct db *db, struct sign_in *s, struct err *e);

/* Someone who is signed in gives their password again, before a change to how they sign in. So a
 * browser that was left open is not enough for that. An account without a password passes. */
struct password_proof {
    struct throttle throttle;
    const char *password; /* may be NULL */
};
MUST_USE bool password_proof_begin(struct password_proof *proof, const struct user *user,
                                   struct err *e);
MUST_USE bool password_proof_verify(const struct password_proof *proof, const struct user *user,
                                    struct err *e);

struct password_change {
    struct throttle throttle;
    const char *current;
    const char *wanted;
    const char *wanted_hash; /* set by `verify` */
};

/* `finish` ends all of the account's sessions except the one with `session_hash`. */
MUST_USE bool password_change_begin(struct password_change *change, const struct user *user,
                                    struct err *e);
MUST_USE bool password_change_verify(struct arena *a, struct password_change *change,
                                     const struct user *user, struct err *e);
MUST_USE bool password_change_finish(struct db *db, const struct password_change *change,
                                     const struct user *user, const char *session_hash,
                                     struct err *e);

/* The first account is an admin, and is created by whoever has the secret that the server printed
 * at its start. Both fail with ERR_DENIED if `given` is not `secret`, or an account exists. */
MUST_USE bool setup_check(struct db *db, const char *given, const char *secret, struct err *e);
MUST_USE bool setup_add_admin(struct db *db, const char *given, const char *secret,
                              struct user *user, struct err *e);
