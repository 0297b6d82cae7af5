/* The second factor of an account: a code from an authenticator app, or one of its recovery codes.
 * session_open asks for it, so it guards every way of signing in. Each code works once. */
#pragma once

#include "app/accounts/throttle.h"
#include "model/account.h"
#include "store/db/db.h"

#define RECOVERY_CODE_COUNT 10

/* Makes the secret for the app. It counts only once second_factor_confirm has seen a code of it. */
MUST_USE bool second_factor_begin(struct db *db, const struct user *user, const char **secret,
                                  struct err *e);

/* Switches it on, and ends the account's sessions except the one with `session_hash`. */
MUST_USE bool second_factor_confirm(struct db *db, const struct user *user, const char *code,
                                    const char *session_hash,
                                    const char *recovery_codes[RECOVERY_CODE_COUNT], struct err *e);

MUST_USE bool second_factor_is_on(struct db *db, const struct user *user, bool *is_on,
                                  struct err *e);

/* Uses up the code. It passes if the account has no second factor. Otherwise it fails with
 * ERR_SECOND_FACTOR if `code` is NULL, and with ERR_UNAUTHENTICATED if it is wrong. */
MUST_USE bool second_factor_check(struct db *db, struct throttle *throttle, const struct user *user,
                                  const char *code, struct err *e);

MUST_USE bool second_factor_remove(struct db *db, const struct user *user, struct err *e);
