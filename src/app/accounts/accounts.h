/* The rules for changing accounts and API tokens. Every change is written to the audit trail. */
#pragma once

#include "store/accounts/tokens.h"

MUST_USE bool account_add(struct db *db, struct user *user, struct err *e);

/* Looks up a name that a member has given. The store's own message names a command, which is of no
 * use to them. */
MUST_USE bool account_find_for_member(struct db *db, const char *name, struct user *user,
                                      struct err *e);

/* Stores `after`. Disabling the account or giving it a new password ends its sessions, except the
 * one with `kept_session_hash`, which may be NULL. Neither the last admin nor the actor can be
 * disabled or demoted. `actor_key` is 0 for the command line. */
MUST_USE bool account_change(struct db *db, const struct user *before, const struct user *after,
                             int64_t actor_key, const char *kept_session_hash, struct err *e);

/* These fail with ERR_CONFLICT if `user` is the only enabled admin, or is the actor. */
MUST_USE bool account_check_not_last_admin(struct db *db, const struct user *user, struct err *e);
MUST_USE bool account_check_not_actor(const struct user *user, int64_t actor_key, struct err *e);

/* Creates a token for `user`, with the scope and the name that `token` has. The secret is returned
 * only this once, since the database keeps just its hash. */
MUST_USE bool account_add_token(struct db *db, const struct user *user, unsigned actor_permissions,
                                struct token *token, const char **secret, struct err *e);

/* The token must belong to that account, unless `user_key` is 0. */
MUST_USE bool account_revoke_token(struct db *db, const char *id, int64_t user_key, struct err *e);
