/* Reads the query parameters that choose photos, for every route that takes PHOTO_FILTERS. */
#pragma once

#include "api/core/request.h"
#include "store/photos/timeline.h"

/* Sets the whole filter, limited to what the request's viewer may see. */
MUST_USE bool photo_filter_parse(struct request *r, struct photo_filter *filter, struct err *e);

/* These read only ?from= and ?to=, or only ?status=. */
MUST_USE bool photo_filter_parse_range(struct request *r, struct photo_filter *filter,
                                       struct err *e);
MUST_USE bool photo_filter_parse_statuses(struct request *r, struct photo_filter *filter,
                                          struct err *e);
