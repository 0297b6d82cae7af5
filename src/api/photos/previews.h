#pragma once

#include "api/core/request.h"

/* A photo's `previewUrl`, for whoever has made the request. */
json_t *preview_url_json(struct request *r, const struct version *v);
