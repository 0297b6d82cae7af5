/* The names in a folder. It blocks on the disk. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

#define LISTING_ANY_COUNT 8000000 /* as many as an arena can point to */

struct listing {
    const char **names; /* in the order of their bytes, without "." and ".."; ends with NULL */
    size_t count;
};

/* A relative path counts from `parent_fd`. It stops at a name past `most`, with ERR_TOO_LARGE. A
 * failure sets errno too, and leaves the listing empty. */
MUST_USE bool listing_read(struct arena *a, int parent_fd, const char *path, size_t most,
                           struct listing *listing, struct err *e);
