/* Reads a file through one small buffer, the window, so that memory use does not depend on the size
 * of the file. A pointer into the window is valid until the next call on the same source. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/bytes.h"
#include "base/macros.h"

#define SOURCE_WINDOW_BYTES ((size_t)128 * KIB)

struct source {
    int fd;                /* -1 if the bytes are in memory */
    const uint8_t *memory; /* NULL if they are in a file that is not mapped */
    int error; /* errno of a read that failed; to callers, the file seems to end there */
    uint64_t size;
    const uint8_t *window; /* points into `buffer` or `memory` */
    uint64_t window_offset;
    size_t window_size;
    uint64_t window_moves; /* how often the window has moved, as a measure of the work done */
    uint8_t buffer[SOURCE_WINDOW_BYTES];
};

void source_init(struct source *s, int fd); /* It does not take ownership of `fd`. */

/* Lets the readers of files read bytes in memory. Nothing is copied, so they see later changes. */
void source_init_memory(struct source *s, const uint8_t *bytes, size_t size);

/* Maps the whole file as `memory`, for a library that cannot read in pieces. The mapping counts
 * against the render's memory. Returns false if that runs out. */
MUST_USE bool source_map(struct source *s);
void source_unmap(struct source *s); /* Does nothing unless the file is mapped. */

/* Returns the bytes from `offset` to the end of the window; *size is 0 at the end of the file. */
const uint8_t *source_some(struct source *s, uint64_t offset, size_t *size);

/* Returns exactly `size` bytes, which must fit in the window; NULL if the file ends first. */
const uint8_t *source_peek(struct source *s, uint64_t offset, size_t size);

/* Copies any amount. Returns the number of bytes copied, which is less at the end of the file. */
size_t source_copy(struct source *s, uint64_t offset, void *to, size_t size);
