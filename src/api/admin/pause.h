/* What the routes that wait for jobs share with `drain`. */
#pragma once

#include "api/core/request.h"
#include "store/queue/lanes.h"

/* Why no job of that lane is even tried, such as "its lane is paused", or NULL if they are. It
 * needs r->health. */
const char *lane_why_parked(const struct request *r, const struct listed_lane *lane);
