/* The documents of the browser page. */
#pragma once

#include "api/core/request.h"

/* Changes whenever an embedded file does, so a browser may keep /assets/EDITION/NAME for good. */
const char *page_asset_version(struct arena *a);

/* An embedded HTML file, with its assets at addresses that a browser may cache for good. */
const char *page_markup(struct request *r, const char *name);
