/* Files compiled into the executable. Each program links its own table; see vendor/embed.sh. */
#pragma once

#include <stddef.h>

struct embedded {
    const char *name;  /* as in the source tree: "web/index.html", "data/migrations/001_x.sql" */
    const char *bytes; /* followed by a NUL */
    size_t size;
    const char *sha256;
};

extern const struct embedded embedded_files[]; /* Sorted by name; ends with a NULL name. */

const struct embedded *embedded_find(const char *name); /* NULL if there is none. */
