/* Serves thumbnails through a CDN, if the setting cdn_url names one. */
#pragma once

#include "api/core/request.h"

/* The thumbnail's URL at the CDN, or NULL. Only the photo's owner gets one, because the CDN goes on
 * serving a cached thumbnail after a link is deleted or a member has left an album. */
const char *cdn_thumbnail_url(struct request *r, const struct version *v, enum variant variant);
