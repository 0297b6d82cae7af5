/* The replica's part of /admin/status. */
#pragma once

#include "api/core/request.h"

MUST_USE bool replica_to_json(struct request *r, json_t **json, struct err *e);
