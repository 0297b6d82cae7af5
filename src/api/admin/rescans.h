/* How the latest rescan stands, for the routes that show it. */
#pragma once

#include "api/core/request.h"

/* It needs r->health. The caller owns *json, which is JSON's null if there has been no rescan. */
MUST_USE bool rescan_to_json(struct request *r, json_t **json, struct err *e);
