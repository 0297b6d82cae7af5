/* Reads the metadata in a PNG's text chunks: XMP, the "raw profiles" of ImageMagick and Exiv2, and
 * the plain texts that the standard names. */
#pragma once

#include "render/metadata/metadata.h"

/* In the order in which to read them. */
enum png_text {
    PNG_TEXT_EXIF,
    PNG_TEXT_APP1, /* EXIF or XMP, as a JPEG's segment of that name */
    PNG_TEXT_IPTC,
    PNG_TEXT_PHOTOSHOP,
    PNG_TEXT_RAW_XMP,
    PNG_TEXT_XMP,
    PNG_TEXT_TITLE,
    PNG_TEXT_DESCRIPTION,
    PNG_TEXT_COMMENT,
    PNG_TEXT_CREATED,
    PNG_TEXT_COUNT
};
extern const char *const png_text_keywords[PNG_TEXT_COUNT];

/* `text` is the chunk's unpacked content, and is overwritten. */
void png_text_read(struct metadata *metadata, enum png_text which, uint8_t *text, size_t size);
