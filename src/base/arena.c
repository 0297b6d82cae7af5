#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/err.h"

#define ITEM_MAX_BYTES (64 * MIB)

/* Each item is a heap allocation of its own, so that AddressSanitizer sees an overrun of any. */
struct arena_item {
    struct arena_item *older;
    max_align_t data[];
};

void *heap_new(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) die("cannot allocate %zu bytes", size);
    return memory;
}

void *arena_new(struct arena *a, size_t size) {
    if (size > ITEM_MAX_BYTES) die("arena: an item of %zu bytes is too large", size);
    struct arena_item *item = heap_new(sizeof *item + size);
    item->older = a->newest;
    a->newest = item;
    a->size_bytes += sizeof *item + size;
    return item->data;
}

char *arena_copy(struct arena *a, const void *bytes, size_t size) {
    char *copy = arena_new(a, size + 1);
    if (size > 0) memcpy(copy, bytes, size);
    return copy;
}

char *arena_text(struct arena *a, const char *text) {
    return text ? arena_copy(a, text, strlen(text)) : NULL;
}

char *arena_printf(struct arena *a, const char *format, ...) {
    char short_text[256]; /* most fit, and are formatted only once */
    va_list args;
    va_start(args, format);
    int length = vsnprintf(short_text, sizeof short_text, format, args);
    va_end(args);
    if (length < 0) die("arena: cannot format \"%s\"", format);
    if ((size_t)length < sizeof short_text) return arena_copy(a, short_text, (size_t)length);

    char *text = arena_new(a, (size_t)length + 1);
    va_start(args, format);
    vsnprintf(text, (size_t)length + 1, format, args);
    va_end(args);
    return text;
}

void arena_rewind(struct arena *a, struct arena earlier) {
    while (a->newest != earlier.newest) {
        struct arena_item *item = a->newest;
        a->newest = item->older;
        free(item);
    }
    a->size_bytes = earlier.size_bytes;
}

void arena_release(struct arena *a) {
    arena_rewind(a, (struct arena){0});
}
