/* Zips: zips.c keeps selections, and zip_download.c sends them. */
#pragma once

#include "api/core/request.h"
#include "store/sharing/zips.h"

/* The one that the path names, if this caller made it. */
MUST_USE bool zip_of_request(struct request *r, struct zip *zip, struct err *e);
