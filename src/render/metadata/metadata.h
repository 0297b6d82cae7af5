/* What EXIF and XMP say about a picture. Damaged or missing metadata is never a failure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/picture.h"
#include "render/image/orientation.h"

#define EXIF_MAX_BYTES ((size_t)65535)            /* libexif looks no further into a block */
#define XMP_MAX_BYTES ((size_t)128 * 1024)        /* the rest of a longer packet is not read */
#define METADATA_MEMORY_BYTES (2LL * 1024 * 1024) /* the most that reading one block allocates */

/* Starts zeroed. Blocks may be read in any order: where both speak, EXIF is believed over XMP,
 * except for the caption, which editors keep in XMP. */
struct metadata {
    struct orientation orientation;
    struct taken_time taken;
    struct description description;
    bool is_panorama;
    char content_id[CONTENT_ID_BYTES];
};

/* `block` is a TIFF structure, with or without JPEG's "Exif\0\0" before it, or the head of a TIFF
 * file: tags that lie beyond it are passed over. Only what the block says is overwritten. */
void metadata_read_exif(struct metadata *metadata, const uint8_t *block, size_t size);

/* `block` holds an XMP packet; a prefix, such as JPEG's, does no harm. */
void metadata_read_xmp(struct metadata *metadata, const uint8_t *block, size_t size);

/* These keep what makes sense, and else change nothing. Texts are UTF-8 or Windows-1252. */
void metadata_set_camera(struct metadata *metadata, const char *make, const char *model);
void metadata_set_lens(struct metadata *metadata, const char *lens);
void metadata_set_caption(struct metadata *metadata, const char *caption); /* After the camera. */
void metadata_set_content_id(struct metadata *metadata, const char *id);
void metadata_set_exposure(struct metadata *metadata, struct exposure exposure);
void metadata_set_place(struct metadata *metadata, double latitude, double longitude);

/* From texts such as "2023:12:30 23:04:21" and "+02:00", or "2023-12-30T23:04:21.5+0200" and "".
 * An offset that makes no sense is left out; a date that makes none, as when it is blank or
 * zeroed, gives an unknown time. */
struct taken_time taken_time_parse(const char *date, const char *offset);
