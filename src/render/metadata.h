/* What EXIF says about a picture. Damaged or missing metadata is never a failure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/picture.h"
#include "render/orientation.h"

#define EXIF_MAX_BYTES ((size_t)65535)            /* libexif looks no further into a block */
#define METADATA_MEMORY_BYTES (2LL * 1024 * 1024) /* the most that reading one block allocates */

struct metadata {
    struct orientation orientation;
    struct taken_time taken;
};

/* `block` is a TIFF structure, with or without JPEG's "Exif\0\0" before it. */
struct metadata metadata_from_exif(const uint8_t *block, size_t size);

/* From texts such as "2023:12:30 23:04:21" and "+02:00". An offset that makes no sense is left
 * out; a date that makes none, as when it is blank or zeroed, gives an unknown time. */
struct taken_time taken_time_parse(const char *date, const char *offset);
