#pragma once

#include "api/core/request.h"

/* For a caller who may see it. */
MUST_USE bool reply_thumbnail(struct request *r, const struct version *v, enum variant variant,
                              const char *cache_control, struct err *e);
