/* Reads from a TIFF or RAW file what libtiff does not offer. Each function accepts any bytes, reads
 * a bounded number of entries, and finds nothing in a BigTIFF. */
#pragma once

#include "render/metadata/metadata.h"
#include "render/source.h"

/* Tells a RAW file from a plain TIFF. Most RAW formats are TIFF files whose first picture is a
 * small preview. */
enum raw_kind { RAW_NONE, RAW_DNG, RAW_NIKON, RAW_SONY, RAW_PENTAX, RAW_OTHER };
enum raw_kind tiff_raw_kind(struct source *source);

/* Reads the file's EXIF. Its directories may lie anywhere in the file, while libexif reads only 64
 * KiB, so they are first copied into one block. */
void tiff_read_exif(struct source *source, struct metadata *metadata);

/* The size that the first directory states; a side is 0 if it states none. */
struct dimensions tiff_first_size(struct source *source);
