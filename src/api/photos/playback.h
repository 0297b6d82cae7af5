#pragma once

#include "api/core/request.h"

/* The fields `playbackUrl`, `motionUrl` and `playbackStatus` of a photo whose address is `url`. */
json_t *playback_json(struct request *r, const struct version *v, const char *url);
