/* A veil turns an original into a copy without location data, with no need to understand the file:
 * it keeps so many leading bytes, blanks ranges of them with zeros, and writes short mends on top.
 * The renderer works it out, and it is sent and stored in one form, of 64-bit big-endian numbers:
 *
 *     kept bytes, count of blanks, {start, end} of each in order, {offset, size, bytes} of each
 * mend
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"

#define VEIL_NUMBER_BYTES ((size_t)8)
#define VEIL_PAIR_BYTES (2 * VEIL_NUMBER_BYTES)
#define VEIL_BLANKS_MAX ((size_t)32768)
#define VEIL_MENDS_MAX_BYTES ((size_t)32 * KIB)
#define VEIL_MAX_BYTES (VEIL_PAIR_BYTES * (1 + VEIL_BLANKS_MAX) + VEIL_MENDS_MAX_BYTES)

struct veil {
    const uint8_t *bytes;
    size_t size; /* 0 if the file cannot be vouched for */
};

/* Takes any bytes. The other calls take only a veil that has passed. */
bool veil_is_sound(struct veil veil, int64_t file_bytes);

int64_t veil_kept_bytes(struct veil veil);

/* Changes a block of the file that was read from `offset`. */
void veil_apply(struct veil veil, int64_t offset, void *block, size_t size);
