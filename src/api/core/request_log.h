/* What the log and the metrics learn of a request that has been answered. */
#pragma once

#include "api/core/request.h"

void report_request(struct request *r, int64_t took_ms);
