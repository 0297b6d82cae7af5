/* Reads the metadata of camera RAW files. They get no thumbnails, but their capture time is needed
 * to pair them with their JPEG or HEIC. */
#pragma once

#include "render/decoder.h"

/* Reads the EXIF of the formats that are built on TIFF, and of CR3 and RAF. */
void raw_read_metadata(struct decoding *d, const char *content_type);
