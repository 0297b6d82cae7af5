/* What the routes that sign in have in common. */
#pragma once

#include "api/core/request.h"

/* Answers who the caller is, and what the page needs to know of the server. */
MUST_USE bool reply_session(struct request *r, int status, struct err *e);

/* Signs the browser in as `user`, with the body's "code" if the account has a second factor. */
MUST_USE bool reply_new_session(struct request *r, const struct user *user, int status,
                                struct err *e);

/* The body's "username", if it has one. */
MUST_USE bool body_username(struct request *r, const char **username, struct err *e);

/* The host of oidc_issuer, by which the page names it. NULL if there is none. */
const char *provider_name(struct request *r);
