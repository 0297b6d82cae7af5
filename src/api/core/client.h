/* Who is at the other end, and whether a browser was made to send this by another site. */
#pragma once

#include "api/core/request.h"

/* Sets r->client. Forwarded headers count only from trusted proxies. */
void client_identify(struct request *r);

/* Whose time the request uses in a thread pool: its account's, that of its link's owner's links, or
 * while the caller is not known its address's. */
size_t client_key(const struct request *r);

/* The client's X-Correlation-Id if it is well formed, else a new one. */
const char *client_correlation_id(struct request *r);

MUST_USE bool client_check_origin(struct request *r, struct err *e);
