/* Turns the texts in metadata into trimmed, valid UTF-8, cut between characters if it is too long.
 * A text keeps its line breaks, as line feeds, until line_copy joins its lines. Each function reads
 * up to a NUL or `size` bytes. They share iconv's converters, so only one thread may call them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/bytes.h"
#include "model/picture.h"

/* Loads iconv's converters. They are shared libraries, so a worker must call this before it is
 * confined. If the C library lacks one, texts in that encoding come out empty. */
void line_prepare(void);

struct line {
    char text[CAPTION_BYTES];
};

/* Reads UTF-8 or Windows-1252, whichever fits the text better. EXIF promises ASCII, and so has no
 * field that names the encoding. */
struct line line_from_bytes(const void *bytes, size_t size);
/* A byte order mark overrides `order`. */
struct line line_from_utf16(const uint8_t *bytes, size_t size, enum order order);

/* Converts like line_from_bytes, and joins the lines with spaces. */
void line_copy(char *to, size_t capacity, const char *text);
#define LINE_COPY(array, text) line_copy(array, sizeof(array), text)
