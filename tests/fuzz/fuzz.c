#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

void seed_add_buffer(struct buffer *b) {
    seed_add(b->bytes, b->size);
    buffer_release(b);
}

void add_big_endian(struct buffer *b, size_t size, uint64_t number) {
    while (size-- > 0) buffer_add(b, &(uint8_t){(uint8_t)(number >> 8 * size)}, 1);
}

void add_little_endian(struct buffer *b, size_t size, uint64_t number) {
    for (; size > 0; size--, number >>= 8) add_big_endian(b, 1, number);
}

void add_riff_chunk(struct buffer *b, const char *name, const void *bytes, size_t size) {
    buffer_add_text(b, name);
    add_little_endian(b, 4, size);
    buffer_add(b, bytes, size);
    if (size % 2) ADD(b, "\0");
}

bool buffers_equal(const struct buffer *a, const struct buffer *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->bytes, b->bytes, a->size) == 0);
}

void *exact_copy(const void *bytes, size_t size) {
    void *copy = malloc(LARGER(size, 1));
    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

size_t split_next(enum split split, const uint8_t *rest, size_t size) {
    if (split == SPLIT_NOWHERE) return size;
    size_t wanted = split == SPLIT_EVERYWHERE ? 1 : 1 + (rest[0] + size) % 23;
    return SMALLER(wanted, size);
}
