/* Reads what a RAW file says about itself outside its sensor data. None of it needs LibRaw, so it
 * works for cameras that are newer than the installed library. Any bytes are accepted. */
#pragma once

#include "render/decoder.h"

/* Adds the file's EXIF and XMP to d->metadata. */
void raw_read_metadata(struct decoding *d);

/* Adds the EXIF of the JPEG that begins at `offset`. */
void raw_read_jpeg_exif(struct decoding *d, uint64_t offset);

/* Whether the file ends before the data that its headers list. */
bool raw_is_truncated(struct source *source);
