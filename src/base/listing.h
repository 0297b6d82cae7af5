/* Reads the sorted names in a folder. It blocks on the disk. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

#define LISTING_ANY_COUNT 8000000 /* as many pointers as fit into one arena item */

struct listing {
    const char **names; /* in the order of their bytes, without "." and ".."; ends with NULL */
    size_t count;
};

/* A relative path starts at `parent_fd`. Fails with ERR_TOO_LARGE if the folder has more than
 * `most` names. Any failure also sets errno, and leaves the listing empty. */
MUST_USE bool listing_read(struct arena *a, int parent_fd, const char *path, size_t most,
                           struct listing *listing, struct err *e);
