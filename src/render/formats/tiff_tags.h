/* Reads from a TIFF or RAW file what libtiff does not offer. Each function accepts any bytes, reads
 * a bounded number of entries, and finds nothing in a BigTIFF. */
#pragma once

#include "render/formats/tiff_directory.h"
#include "render/metadata/metadata.h"

/* The first value of a tag; 0 if the tag is missing or its values are wider than 32 bits. */
uint32_t tiff_tag_value(const struct tiff_data *t, uint64_t directory, uint16_t tag);

/* The offsets of the first directories that may hold a picture: the pages and their children. */
struct tiff_pictures {
    uint64_t directories[16];
    size_t count;
};
struct tiff_pictures tiff_list_pictures(const struct tiff_data *t);

/* Tells a RAW file from a plain TIFF. Most RAW formats are TIFF files whose first picture is a
 * small preview. */
enum raw_kind { RAW_NONE, RAW_DNG, RAW_NIKON, RAW_SONY, RAW_PENTAX, RAW_OTHER };
enum raw_kind tiff_raw_kind(struct source *source);

/* Reads the file's EXIF. Its directories may lie anywhere in the file, while libexif reads only 64
 * KiB, so they are first copied into one block. */
void tiff_read_exif(struct source *source, struct metadata *metadata);

/* Reads a TIFF structure within the file whose first directory is EXIF's GPS directory. */
void tiff_read_gps(struct source *source, uint64_t start, uint64_t size, struct metadata *metadata);

/* The size that the first directory states; a side is 0 if it states none. */
struct dimensions tiff_first_size(struct source *source);
