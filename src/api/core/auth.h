/* Works out who is calling from the request's headers and cookies, and checks that they have the
 * permission that the route needs. Under /s/ only the link and its own cookies count, never an
 * account's. */
#pragma once

#include "api/core/request.h"
#include "app/accounts/throttle.h"

#define SESSION_COOKIE "sleetgarden_session"
#define UNLOCK_COOKIE "sleetgarden_pass"
#define GUEST_COOKIE "sleetgarden_guest"
#define ACCOUNT_HEADER "X-Sleetgarden-Account" /* the id of the account that the page shows */

/* Sets r->caller and the actor of r->cause, and enforces the route's access. It needs r->db. */
MUST_USE bool auth_check(struct request *r, struct err *e);

/* Makes a signed-in account the caller. */
void auth_adopt_session(struct request *r, const struct user *user, const char *session_hash);

/* Fails unless the caller has the permission. A step calls it if only some uses of its route need
 * that permission. */
MUST_USE bool auth_require(const struct request *r, unsigned permission, struct err *e);

struct throttle auth_throttle(struct request *r); /* The throttle for this request's client. */
