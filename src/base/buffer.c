#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/err.h"

static void reserve(struct buffer *b, size_t more) {
    size_t needed = b->size + more + 1;
    if (b->bytes && needed <= b->capacity) return;
    b->capacity = LARGER(needed, b->capacity * 2 + 128);
    b->bytes = realloc(b->bytes, b->capacity);
    if (!b->bytes) die("buffer: cannot allocate %zu bytes", b->capacity);
}

void buffer_add(struct buffer *b, const void *bytes, size_t size) {
    reserve(b, size);
    if (size > 0) memcpy(b->bytes + b->size, bytes, size);
    b->size += size;
    b->bytes[b->size] = '\0';
}

void buffer_add_text(struct buffer *b, const char *text) {
    buffer_add(b, text, strlen(text));
}

void buffer_printf(struct buffer *b, const char *format, ...) {
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length < 0) die("buffer: cannot format \"%s\"", format);

    reserve(b, (size_t)length);
    va_start(args, format);
    vsnprintf(b->bytes + b->size, (size_t)length + 1, format, args);
    va_end(args);
    b->size += (size_t)length;
}

void buffer_release(struct buffer *b) {
    free(b->bytes);
    *b = (struct buffer){0};
}

void buffer_add_markup(struct buffer *b, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "&<>\"'");
        buffer_add(b, text, length);
        text += length;
        if (*text) buffer_printf(b, "&#%d;", *text++);
    }
}
