/* Reads a picture's orientation, date, camera, place, title, caption, tags, people and rating from
 * EXIF, IPTC and XMP. Damaged or missing metadata is never a failure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/picture.h"
#include "render/image/orientation.h"
#include "render/source.h"

#define EXIF_MAX_BYTES ((size_t)65535)            /* libexif looks no further into a block */
#define XMP_MAX_BYTES ((size_t)32 * 1024 * 1024)  /* the rest of a longer packet is not read */
#define METADATA_MEMORY_BYTES (2LL * 1024 * 1024) /* the most that reading one block allocates */

/* The tags that hold a time, best first. */
enum time_tag {
    /* When the picture was taken */
    TIME_ORIGINAL,
    TIME_XMP_ORIGINAL,
    TIME_XMP_CREATED,
    TIME_IPTC_CREATED,
    TIME_DIGITISED,
    TIME_XMP_DIGITISED,
    /* Lesser tags, which an editor or a scanner may have set */
    TIME_FILE_CREATED,
    TIME_MODIFIED,
    TIME_XMP_MODIFIED,
};

/* Start with it zeroed, and read the blocks in any order. For what a camera records, EXIF wins. For
 * what people write, XMP wins, because editors keep it up to date. */
struct metadata {
    struct orientation orientation;
    struct taken_time taken;
    struct taken_time lesser_time; /* from a tag that may hold an editor's time instead */
    struct description description;
    bool is_panorama;
    char content_id[CONTENT_ID_BYTES];

    /* Where some of the values came from, so that a later block replaces only a worse one. */
    enum time_tag taken_tag;
    enum time_tag lesser_tag;
    bool has_xmp_caption;
    bool has_xmp_tags;
};

/* `block` is a TIFF structure, with or without JPEG's "Exif\0\0" before it. Tags that point past
 * its end are skipped. Fields for which it has no value stay as they are. */
void metadata_read_exif(struct metadata *metadata, const uint8_t *block, size_t size);

/* `block` holds an XMP packet; a prefix, such as JPEG's, does no harm. */
void metadata_read_xmp(struct metadata *metadata, const uint8_t *block, size_t size);
void metadata_read_xmp_at(struct metadata *metadata, struct source *source, uint64_t offset,
                          uint64_t size);

/* The first takes bare IPTC, and the second finds it among Photoshop's image resources. */
void metadata_read_iptc(struct metadata *metadata, const uint8_t *start, size_t size);
void metadata_read_photoshop(struct metadata *metadata, const uint8_t *start, size_t size);

/* Sets `taken` or `lesser_time`, unless that already comes from a better tag. */
void metadata_offer_time(struct metadata *metadata, enum time_tag tag, struct taken_time time);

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
