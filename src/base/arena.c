#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/err.h"

#define ITEM_MAX_BYTES (64 * MIB)

/* Small items share a block, whose size is the largest that malloc keeps ready for each thread.
 * With sanitizers each item has a block of its own, so that an overrun of any is seen. */
#define SHARED_BLOCK_BYTES 992
#ifdef WITH_SANITIZERS
#define IS_SHARED(size) false
#else
#define IS_SHARED(size) ((size) < SHARED_BLOCK_BYTES / 2)
#endif

/* The arena's size tells how much of its newest block is used, so a rewind gives that back too. */
struct arena_block {
    struct arena_block *older;
    size_t start_bytes; /* the arena's size where `data` begins */
    size_t end_bytes;
    max_align_t data[];
};

void *heap_new(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) die("cannot allocate %zu bytes", size);
    return memory;
}

static void *add_block(struct arena *a, struct arena_block *block, size_t capacity, size_t size) {
    if (!block) die("cannot allocate %zu bytes", capacity);
    size_t start_bytes = (a->newest ? a->newest->end_bytes : 0) + sizeof *block;
    *block = (struct arena_block){a->newest, start_bytes, start_bytes + capacity};
    *a = (struct arena){block, start_bytes + size};
    return block->data;
}

void *arena_new(struct arena *a, size_t size) {
    if (size > ITEM_MAX_BYTES) die("arena: an item of %zu bytes is too large", size);
    struct arena_block *block = a->newest;
    if (!IS_SHARED(size)) return add_block(a, calloc(1, sizeof *block + size), size, size);

    size_t padded = (size / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (!block || block->end_bytes - a->size_bytes < padded) {
        block = malloc(sizeof *block + SHARED_BLOCK_BYTES);
        add_block(a, block, SHARED_BLOCK_BYTES, 0);
    }
    char *item = (char *)block->data + (a->size_bytes - block->start_bytes);
    a->size_bytes += padded;
    return memset(item, 0, size);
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
        struct arena_block *block = a->newest;
        a->newest = block->older;
        free(block);
    }
    a->size_bytes = earlier.size_bytes;
}

void arena_release(struct arena *a) {
    arena_rewind(a, (struct arena){0});
}
