/* The routes that serve originals and thumbnails. */
#pragma once

#include "api/core/request.h"

/* Replies with that thumbnail file. The caller has checked that the client may see it. */
MUST_USE bool reply_thumbnail(struct request *r, struct blob blob, const char *cache_control,
                              struct err *e);
