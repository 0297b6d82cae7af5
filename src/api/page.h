/* The documents of the browser page. */
#pragma once

#include "base/arena.h"

/* An embedded HTML file, with its assets at addresses that a browser may cache for good. */
const char *page_markup(struct arena *a, const char *name);
