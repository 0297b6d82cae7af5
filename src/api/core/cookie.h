/* The cookies that the server sets, all with the same safeguards. */
#pragma once

#include "api/core/request.h"

/* Sets an HttpOnly cookie. If the request came through a link, the cookie is valid only under that
 * link's path. A lifetime of 0 removes it. */
void cookie_set(struct request *r, const char *name, const char *value, int64_t lifetime_ms);
