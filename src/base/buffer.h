/* A growing run of bytes on the heap. A zeroed buffer is empty; once anything was added, `bytes`
 * ends in a NUL that `size` does not count. Running out is fatal: the caller bounds the size. */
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
