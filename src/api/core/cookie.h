/* The cookies that the server sets, all with the same safeguards. */
#pragma once

#include "api/core/request.h"

/* Out of scripts' reach; through a link, for that link alone. A lifetime of 0 removes it. */
void cookie_set(struct request *r, const char *name, const char *value, int64_t lifetime_ms);
