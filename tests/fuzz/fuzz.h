/* Each fuzz_NAME.c defines one target: the properties of a family of parsers, and inputs to start
 * from. It is linked with with_libfuzzer.c for `make fuzz`, and with_cmocka.c for `make test`. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/err.h"

#define INPUT_MAX_BYTES 8192

struct target {
    void (*add_seeds)(
        void); /* calls seed_add; an input that once broke a property stays as a seed */
    void (*check)(const uint8_t *bytes, size_t size);
    int rounds; /* for `make test` */
};
extern const struct target target;

#define REQUIRE(condition) \
    ((condition) ? (void)0 : die("%s:%d: not %s", __FILE__, __LINE__, #condition))

void seed_add(const void *bytes, size_t size); /* Each with_*.c defines it. */
void seed_add_buffer(struct buffer *b);        /* Releases it. */

/* String literals, which may hold NULs. */
#define SEED(literal) seed_add("" literal, sizeof(literal) - 1)
#define ADD(b, literal) buffer_add(b, "" literal, sizeof(literal) - 1)

void add_big_endian(struct buffer *b, size_t size, uint64_t number);
void add_little_endian(struct buffer *b, size_t size, uint64_t number);
void add_riff_chunk(struct buffer *b, const char *name, const void *bytes, size_t size);

bool buffers_equal(const struct buffer *a, const struct buffer *b);

/* Exactly `size` bytes of heap, so that ASan sees a read past them. The caller frees it. */
void *exact_copy(const void *bytes, size_t size);

/* The ways in which a stream is cut up: not at all, byte by byte, and at places that depend on its
 * bytes. */
enum split { SPLIT_NOWHERE, SPLIT_EVERYWHERE, SPLIT_UNEVENLY, SPLIT_COUNT };
size_t split_next(enum split split, const uint8_t *rest, size_t size);
