/* A byte buffer on the heap that grows as needed. A zeroed struct is an empty buffer. Once anything
 * has been added, `bytes` ends in a NUL that `size` does not count. A failed allocation ends the
 * process, so the caller must bound the size. */
#pragma once

#include <stddef.h>

#include "base/macros.h"

struct buffer {
    char *bytes;
    size_t size;
    size_t capacity;
};

void buffer_add(struct buffer *b, const void *bytes, size_t size);
void buffer_add_text(struct buffer *b, const char *text);
void buffer_add_markup(struct buffer *b, const char *text); /* Escaped for HTML and XML. */
PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *b, const char *format, ...);
void buffer_release(struct buffer *b); /* Leaves the buffer empty and usable. */
