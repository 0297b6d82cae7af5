/* An album's description and order in JSON. */
#pragma once

#include "api/core/request.h"
#include "store/sharing/albums.h"

/* Reads those of "description" and "order" that `object` has. A null gives back the default. */
MUST_USE bool album_details_parse(struct request *r, const json_t *object,
                                  struct album_details *details, struct err *e);
