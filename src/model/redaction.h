/* A redaction is a recipe for a copy of an original without its location data. It keeps a number of
 * leading bytes, zeroes some ranges of them, and writes short patches on top, so the server can
 * apply it without parsing the file. The renderer works it out. It is sent and stored in this form,
 * where every number is 64 bits and big-endian:
 *
 *     the number of bytes kept, and the number of zeroed ranges
 *     for each range, in ascending order: start, end
 *     for each patch: offset, size, and that many bytes */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"

#define REDACTION_NUMBER_BYTES ((size_t)8)
#define REDACTION_PAIR_BYTES (2 * REDACTION_NUMBER_BYTES)
#define REDACTION_RANGES_MAX ((size_t)32768)
#define REDACTION_PATCHES_MAX_BYTES ((size_t)32 * KIB)
#define REDACTION_MAX_BYTES \
    (REDACTION_PAIR_BYTES * (1 + REDACTION_RANGES_MAX) + REDACTION_PATCHES_MAX_BYTES)

struct redaction {
    const uint8_t *bytes;
    size_t size; /* 0 if the renderer could not be sure to remove every location */
};

/* Safe to call on any bytes. The other functions need a redaction that has passed this check. */
bool redaction_is_valid(struct redaction redaction, int64_t file_bytes);

int64_t redaction_kept_bytes(struct redaction redaction);

/* Redacts, in place, a block that was read from the file at `offset`. */
void redaction_apply(struct redaction redaction, int64_t offset, void *block, size_t size);
