/* Finds the row of the route table for a request's method and path. */
#pragma once

#include "api/core/request.h"

void router_check_table(void); /* Ends the program if a row is malformed. */

/* Sets r->route, r->link_token and r->params. A HEAD request gets the route for GET, unless it has
 * a row of its own. */
MUST_USE bool router_find(struct request *r, struct err *e);

/* The prefix for paths in the answer: "/s/TOKEN" if the request came through a link, else "". */
const char *router_prefix(const struct request *r);
