/* What the connection and its headers tell of the client, before any credential is checked. */
#pragma once

#include "api/core/request.h"

/* Sets r->client. Forwarded headers count only from trusted proxies. */
void client_identify(struct request *r);

/* The key under which thread pools share out their time (base/pool.h). There is one for each
 * account, one for all the links of an account, and one for each address whose caller is
 * unknown. */
size_t client_key(const struct request *r);

/* The client's X-Correlation-Id if it is well formed, else a new one. */
const char *client_correlation_id(struct request *r);

/* Fails with ERR_CROSS_SITE if a page of another site made a browser send a change. */
MUST_USE bool client_check_origin(struct request *r, struct err *e);
