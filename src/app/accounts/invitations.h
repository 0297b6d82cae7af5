/* One-time links with which people choose their own password, so that no admin knows it. An
 * invitation creates an account, and a reset is for one that exists. */
#pragma once

#include "store/accounts/secrets.h"

/* The caller sets the name, quota, is_admin and maker_key of `invitation`. If an account has that
 * name, it becomes a reset. *token is the link's secret, which is not stored. */
MUST_USE bool invitation_create(struct db *db, struct secret *invitation, const char **token,
                                struct err *e);
MUST_USE bool invitation_revoke(struct db *db, const char *id, struct err *e);

/* Fails with ERR_DENIED if the token is wrong, used or expired. */
MUST_USE bool invitation_find(struct db *db, const char *token, struct secret *invitation,
                              struct err *e);

/* Uses up the invitation. The caller sets the name of `user`, which may be NULL if the invitation
 * has one, and its password_hash. This fills in the rest. */
MUST_USE bool invitation_accept(struct db *db, const struct secret *invitation, struct user *user,
                                struct err *e);
