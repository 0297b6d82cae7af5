/* Who is calling, and whether they may. */
#pragma once

#include "api/core/request.h"

#define SESSION_COOKIE "sleetgarden_session"
#define ACCOUNT_HEADER "X-Sleetgarden-Account" /* the id of the account that the page shows */

/* In a step: sets r->caller and the actor of r->cause, and enforces the route's access. */
MUST_USE bool auth_check(struct request *r, struct err *e);

/* Makes a signed-in account the caller. */
void auth_adopt_session(struct request *r, const struct user *user, const char *session_hash);

/* For a permission that only some uses of a route take. */
MUST_USE bool auth_require(const struct request *r, unsigned permission, struct err *e);

bool auth_takes_basic(const struct request *r); /* WebDAV does, with a token as the password. */
