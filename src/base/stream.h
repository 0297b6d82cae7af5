/* Sinks and sources pass a file along in pieces, so that its size does not matter. */
#pragma once

#include <stdint.h>

#include "base/err.h"

struct sink {
    bool (*write)(void *context, const void *bytes, size_t size, struct err *e);
    void *context;
};

/* `read` lowers *size to the number of bytes that it has read. */
struct source {
    bool (*read)(void *context, void *bytes, size_t *size, struct err *e);
    void *context;
    int64_t size_bytes;
};
