/* Changes to accounts and tokens. Each is audited. */
#pragma once

#include "store/accounts/tokens.h"

MUST_USE bool account_add(struct db *db, struct user *user, struct err *e);

/* Stores `after`. A new password, or being disabled, ends the account's sessions, but for the one
 * with `kept_session_hash`, which may be NULL. The last admin cannot be disabled or demoted. */
MUST_USE bool account_change(struct db *db, const struct user *before, const struct user *after,
                             const char *kept_session_hash, struct err *e);

/* ERR_CONFLICT if this is the only admin that is enabled. */
MUST_USE bool account_check_not_last_admin(struct db *db, const struct user *user, struct err *e);

/* Takes the scope and the name from `token`. Only this call ever sees the secret. */
MUST_USE bool account_add_token(struct db *db, const struct user *user, struct token *token,
                                const char **secret, struct err *e);

/* With a user_key of 0, anyone's. */
MUST_USE bool account_revoke_token(struct db *db, const char *id, int64_t user_key, struct err *e);
