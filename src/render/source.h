/* The original's bytes, seen through one small window, so that memory does not depend on the size
 * of the file. A pointer into the window lasts until the next call on the same source. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/bytes.h"
#include "base/macros.h"

#define SOURCE_WINDOW_BYTES ((size_t)128 * KIB)

struct source {
    int fd;
    int error; /* errno of a read that failed; to callers, the file seems to end there */
    uint64_t size;
    uint64_t window_offset;
    size_t window_size;
    uint8_t window[SOURCE_WINDOW_BYTES];
};

void source_init(struct source *s, int fd); /* The descriptor stays the caller's. */

/* As many bytes from `offset` on as are at hand; *size is 0 at the end of the file. */
const uint8_t *source_some(struct source *s, uint64_t offset, size_t *size);

/* Exactly `size` bytes, at most a window's worth; NULL if the file ends first. */
const uint8_t *source_peek(struct source *s, uint64_t offset, size_t size);

/* Copies any amount, and returns how much there was. */
size_t source_copy(struct source *s, uint64_t offset, void *to, size_t size);
