/* From a method and a path to a row of the route table. */
#pragma once

#include "api/core/request.h"

void router_check_table(void); /* A row without an access level is fatal. */

/* Sets r->route and r->params. HEAD finds GET's route, unless it has one of its own. */
MUST_USE bool router_find(struct request *r, struct err *e);

/* What goes before the paths that an answer names: "/s/TOKEN" through a link, else "". */
const char *router_prefix(const struct request *r);
