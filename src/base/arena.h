/* An arena is memory that is released all at once. Each request or job has one, and a zeroed struct
 * is an empty arena. Only one thread may use it at a time.
 *
 * A failed allocation ends the process, so check any size that a client supplied before using
 * it. */
#pragma once

#include <stddef.h>

#include "base/macros.h"

struct arena {
    struct arena_block *newest;
    size_t size_bytes; /* of its items, and of what it takes to hold them */
};

void *arena_new(struct arena *a, size_t size); /* Zeroed. */
#define ARENA_NEW(a, type) ((type *)arena_new(a, sizeof(type)))
#define ARENA_ARRAY(a, type, count) ((type *)arena_new(a, sizeof(type) * (size_t)(count)))

char *arena_copy(struct arena *a, const void *bytes, size_t size); /* Adds a terminating NUL. */
char *arena_text(struct arena *a, const char *text);               /* NULL stays NULL. */
PRINTF_LIKE(2, 3) char *arena_printf(struct arena *a, const char *format, ...);

/* Releases everything that was allocated since `earlier` was copied from `*a`. A loop uses this to
 * drop what one iteration allocated. */
void arena_rewind(struct arena *a, struct arena earlier);
void arena_release(struct arena *a); /* Leaves the arena empty and usable. */

/* Zeroed heap memory for what outlives any arena; release it with free. */
void *heap_new(size_t size);
#define HEAP_NEW(type) ((type *)heap_new(sizeof(type)))
