#pragma once

#include "api/core/request.h"

/* A photo's `previewUrl`, for whoever has made the request. */
json_t *preview_url_json(struct request *r, const struct version *v);

/* For a read step. Replies if the cache has the thumbnail. Otherwise the route's next step,
 * handle_preview_send, has it made. */
MUST_USE bool reply_turned_thumbnail(struct request *r, const struct stored_thumbnail *upright,
                                     enum variant variant, const char *cache_control,
                                     struct err *e);
