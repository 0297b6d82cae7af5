/* Reads a picture's orientation, date, camera, place and caption from EXIF and XMP. Damaged or
 * missing metadata is never a failure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/picture.h"
#include "render/image/orientation.h"

#define EXIF_MAX_BYTES ((size_t)65535)            /* libexif looks no further into a block */
#define XMP_MAX_BYTES ((size_t)128 * 1024)        /* the rest of a longer packet is not read */
#define METADATA_MEMORY_BYTES (2LL * 1024 * 1024) /* the most that reading one block allocates */

/* Start with it zeroed, and read the blocks in any order. Where both have a value, EXIF wins over
 * XMP, except for the caption, which editors keep in XMP. */
struct metadata {
    struct orientation orientation;
    struct taken_time taken;
    struct taken_time lesser_time; /* from a tag that may hold an editor's time instead */
    struct description description;
    bool is_panorama;
    char content_id[CONTENT_ID_BYTES];
};

/* `block` is a TIFF structure, with or without JPEG's "Exif\0\0" before it. Tags that point past
 * its end are skipped. Fields for which it has no value stay as they are. */
void metadata_read_exif(struct metadata *metadata, const uint8_t *block, size_t size);

/* `block` holds an XMP packet; a prefix, such as JPEG's, does no harm. */
void metadata_read_xmp(struct metadata *metadata, const uint8_t *block, size_t size);

/* Each setter ignores a value that is empty, a placeholder or out of range. Texts are UTF-8 or
 * Windows-1252. Set the camera before the caption: a caption that only repeats the camera's name is
 * dropped. */
void metadata_set_camera(struct metadata *metadata, const char *make, const char *model);
void metadata_set_lens(struct metadata *metadata, const char *lens);
void metadata_set_caption(struct metadata *metadata, const char *caption);
void metadata_set_title(struct metadata *metadata, const char *title);
void metadata_set_rating(struct metadata *metadata, double stars); /* -1, "rejected", becomes 0. */
void metadata_add_tag(struct metadata *metadata,
                      const char *tag); /* "Travel/Portugal" is nested. */
void metadata_add_person(struct metadata *metadata, const char *name);
void metadata_set_content_id(struct metadata *metadata, const char *id);
void metadata_set_exposure(struct metadata *metadata, struct exposure exposure);
void metadata_set_place(struct metadata *metadata, double latitude, double longitude);

/* Parses a date and a UTC offset, such as "2023:12:30 23:04:21" and "+02:00", or
 * "2023-12-30T23:04:21.5+0200" and "". An invalid offset is left out. Without a valid time of day
 * the date is partial. An invalid date, such as one of spaces or zeros, gives an unknown time. */
struct taken_time taken_time_parse(const char *date, const char *offset);
