/* Who is calling under /s/. Only the link and its own cookies count there, never an account. */
#pragma once

#include "api/core/request.h"

#define UNLOCK_COOKIE "sleetgarden_pass"
#define GUEST_COOKIE "sleetgarden_guest"

MUST_USE bool link_identify(struct request *r, struct err *e); /* Sets r->caller. */

/* Says why the caller lacks that permission; false. */
bool link_refuse(const struct request *r, unsigned permission, struct err *e);

/* What a visitor who has given the password shows in place of it. */
const char *link_unlock_token(struct arena *a, const struct share *link);
