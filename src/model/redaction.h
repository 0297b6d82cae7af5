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

#define REDACTION_NUMBER_BYTES ((size_t)8)
#define REDACTION_PAIR_BYTES (2 * REDACTION_NUMBER_BYTES)
#define REDACTION_RANGES_MAX ((size_t)32768)
#define REDACTION_PATCHES_MAX_BYTES ((size_t)32 * KIB)
#define REDACTION_MAX_BYTES \
    (REDACTION_PAIR_BYTES * (1 + REDACTION_RANGES_MAX) + REDACTION_PATCHES_MAX_BYTES)

struct redaction {
    const uint8_t *bytes;
    size_t size; /* 0 if the file cannot be vouched for */
};

/* Takes any bytes. The other calls take only a veil that has passed. */
bool redaction_is_valid(struct redaction redaction, int64_t file_bytes);

int64_t redaction_kept_bytes(struct redaction redaction);

/* Changes a block of the file that was read from `offset`. */
void redaction_apply(struct redaction redaction, int64_t offset, void *block, size_t size);
