/* Blocks of EXIF and XMP, for use in seeds. */
#pragma once

#include "base/buffer.h"

struct buffer block_of_exif(void); /* A little-endian TIFF structure. The caller releases it. */
extern const char block_of_xmp[];
