/* Serves the browser page and the OpenAPI description, which are embedded in the executable. */
#pragma once

#include "api/core/request.h"

/* A hash of all embedded files. It is part of each asset's address, /assets/VERSION/NAME, so a
 * browser may cache that address for good. */
const char *page_asset_version(struct arena *a);

/* The text of an embedded HTML file, with the version inserted into the addresses of its assets. */
const char *page_markup(struct request *r, const char *name);
