/* Turns the texts in metadata into one trimmed line of valid UTF-8, cut between characters to fit.
 * Each reads up to a NUL or `size` bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/bytes.h"
#include "model/picture.h"

struct line {
    char text[CAPTION_BYTES];
};

/* UTF-8 if it looks like it, else Windows-1252: EXIF promises ASCII, and so names no encoding. */
struct line line_from_bytes(const void *bytes, size_t size);
struct line line_from_utf16(const uint8_t *bytes, size_t size, enum order order);

void line_copy(char *to, size_t capacity, const char *text); /* As line_from_bytes. */
#define LINE_COPY(array, text) line_copy(array, sizeof(array), text)
