/* The routes that serve originals and thumbnails. */
#pragma once

#include "api/core/request.h"

/* The Cache-Control of a derived file whose URL should have that tag as its ?v=. */
const char *cache_control_for(struct request *r, const char *current_tag);

/* Replies with that thumbnail, turned as its photo is. The caller has checked that the client may
 * see it. The route needs handle_preview_send as its `call` step. */
MUST_USE bool reply_thumbnail(struct request *r, const struct stored_thumbnail *thumbnail,
                              enum variant variant, const char *cache_control, struct err *e);
