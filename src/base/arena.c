#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/err.h"

#define ITEM_MAX_BYTES (64 * MIB)

/* One allocation per item keeps the address sanitizer exact. */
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
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length < 0) die("arena: cannot format \"%s\"", format);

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
}

void arena_release(struct arena *a) {
    arena_rewind(a, (struct arena){0});
}
