/* The `companions` of a photo, for its owner. */
#pragma once

#include "api/core/request.h"

json_t *companions_json(struct request *r, const struct photo *photo); /* null if r->db fails */
