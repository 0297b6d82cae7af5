/* Looks at a TIFF file's directories that libtiff does not offer. Each takes any bytes, reads a
 * bounded number of entries, and finds nothing in a BigTIFF. */
#pragma once

#include "render/metadata/metadata.h"
#include "render/source.h"

/* Most RAW formats are TIFF files whose first picture is a small preview. */
enum raw_kind { RAW_NONE, RAW_DNG, RAW_NIKON, RAW_SONY, RAW_PENTAX, RAW_OTHER };
enum raw_kind tiff_raw_kind(struct source *source);

/* The directories may lie anywhere in the file, so they are first gathered into one EXIF block. */
void tiff_read_exif(struct source *source, struct metadata *metadata);

/* As the first directory claims it; 0 where it does not, and for a BigTIFF. */
struct dimensions tiff_first_size(struct source *source);
