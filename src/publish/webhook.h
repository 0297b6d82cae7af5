/* Builds and signs a webhook's request as https://www.standardwebhooks.com specifies. These are
 * pure functions. */
#pragma once

#include "publish/post.h"

MUST_USE bool webhook_parse_url(struct arena *a, const char *text, struct url *url, struct err *e);

/* The signature covers `now_ms`, so each attempt needs its own. */
MUST_USE bool webhook_compose(struct arena *a, const struct delivery *delivery, int64_t now_ms,
                              struct post *post, struct err *e);
