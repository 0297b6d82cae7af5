/* Thumbnails through a CDN. */
#pragma once

#include "api/core/request.h"

/* NULL if there is none for this caller. Only the photo's owner is told, since a cached answer
 * outlives any link and any membership. */
const char *cdn_thumbnail_url(struct request *r, const struct version *v, enum variant variant);
