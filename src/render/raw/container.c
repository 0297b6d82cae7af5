#include "render/raw/container.h"

#include <string.h>
#include <tiff.h>

#include "render/formats/box.h"
#include "render/formats/tiff_tags.h"

enum { UUID_BYTES = 16 };

/* Returns 0 past the end of the file. */
static uint64_t number_at(struct source *source, uint64_t at, size_t size, enum order order) {
    const uint8_t *bytes = source_peek(source, at, size);
    return bytes ? get_number(bytes, size, order) : 0;
}

static bool says(struct source *source, uint64_t at, const char *text, size_t size) {
    const uint8_t *bytes = source_peek(source, at, size);
    return bytes && memcmp(bytes, text, size) == 0;
}

void raw_read_jpeg_exif(struct decoding *d, uint64_t offset) {
    uint64_t start = offset + 6; /* past the start marker, and the marker and length of APP1 */
    if (start < d->source.size) decoding_read_exif(d, start, d->source.size - start);
}

/* Canon's CR3 has the boxes of an MP4. The first "uuid" box of its header holds each EXIF directory
 * as a TIFF structure of its own. */
static void read_cr3(struct decoding *d) {
    struct box file = box_of_source(&d->source);
    struct box canon = box_skip(box_find(file, "moov/uuid"), UUID_BYTES);
    struct box xmp = box_find(file, "uuid");
    if (box_has_code(xmp, 0, "\xbe\x7a\xcf\xcb")) {
        xmp = box_skip(xmp, UUID_BYTES);
        decoding_read_xmp(d, xmp.start, box_bytes(xmp));
    }
    struct box camera = box_find(canon, "CMT1");
    struct box exif = box_find(canon, "CMT2");
    struct box gps = box_find(canon, "CMT4");
    decoding_read_exif(d, camera.start, box_bytes(camera));
    decoding_read_exif(d, exif.start, box_bytes(exif));
    tiff_read_gps(&d->source, gps.start, box_bytes(gps), &d->metadata);
}

static bool is_cr3_truncated(struct source *source) {
    struct box file = box_of_source(source);
    struct box box;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&file, &box); i++) {
        if (box.is_cut) return true;
        if (strcmp(box.type, "mdat") == 0) return false;
    }
    return false;
}

/* The header of Fujifilm's RAF gives the offset and size of its JPEG, which has the EXIF, and of
 * its sensor data. */
enum { RAF_JPEG_AT = 84, RAF_SENSOR_AT = 100 };

static void read_raf(struct decoding *d) {
    raw_read_jpeg_exif(d, number_at(&d->source, RAF_JPEG_AT, 4, ORDER_BIG));
}

static bool is_raf_truncated(struct source *source) {
    bool has_header = number_at(source, RAF_JPEG_AT, 4, ORDER_BIG) >= RAF_SENSOR_AT + 8;
    uint64_t end = number_at(source, RAF_SENSOR_AT, 4, ORDER_BIG) +
                   number_at(source, RAF_SENSOR_AT + 4, 4, ORDER_BIG);
    return has_header && end > source->size;
}

/* Canon's CRW and Sigma's X3F end with the offset of their directory. */
static uint64_t last_word(struct source *source) {
    return number_at(source, source->size - 4, 4, ORDER_LITTLE);
}

static bool is_crw_truncated(struct source *source) {
    return number_at(source, 2, 4, ORDER_LITTLE) + last_word(source) >= source->size;
}

static bool is_x3f_truncated(struct source *source) {
    return !says(source, last_word(source), "SECd", 4);
}

/* The first block of Minolta's MRW gives the sensor's size. Its uncompressed data follows the last
 * block. */
static bool is_mrw_truncated(struct source *source) {
    uint64_t start = 8 + number_at(source, 4, 4, ORDER_BIG);
    uint64_t pixels = number_at(source, 24, 2, ORDER_BIG) * number_at(source, 26, 2, ORDER_BIG);
    uint64_t bits = number_at(source, 32, 1, ORDER_BIG);
    return says(source, 8, "\0PRD", 4) && start + pixels * bits / 8 > source->size;
}

static void read_tiff(struct decoding *d) {
    struct tiff_data t;
    if (!tiff_open(&t, &d->source, 0, d->source.size)) return;
    struct tiff_entry xmp = tiff_find(&t, t.first_directory, TIFFTAG_XMLPACKET);
    if (xmp.size > 0) decoding_read_xmp(d, xmp.values, xmp.size);
    tiff_read_exif(&d->source, &d->metadata);
}

/* Where the last strip or tile of a directory ends. */
static uint64_t blocks_end(const struct tiff_data *t, uint64_t directory, uint16_t offsets_tag,
                           uint16_t sizes_tag) {
    struct tiff_entry offsets = tiff_find(t, directory, offsets_tag);
    struct tiff_entry sizes = tiff_find(t, directory, sizes_tag);
    uint64_t size = tiff_value(t, sizes, offsets.count - 1);
    return size > 0 ? tiff_value(t, offsets, offsets.count - 1) + size : 0;
}

static bool is_tiff_truncated(struct source *source) {
    struct tiff_data t;
    if (!tiff_open(&t, source, 0, source->size)) return false;
    struct tiff_pictures pictures = tiff_list_pictures(&t);
    for (size_t i = 0; i < pictures.count; i++) {
        uint64_t at = pictures.directories[i];
        if (blocks_end(&t, at, TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPBYTECOUNTS) > t.size ||
            blocks_end(&t, at, TIFFTAG_TILEOFFSETS, TIFFTAG_TILEBYTECOUNTS) > t.size) {
            return true;
        }
    }
    return t.first_directory >= t.size;
}

/* Panasonic's RW2 states no size for its sensor data. Its formats 4 to 7 have a fixed rate, which
 * is at least 16 bytes for 14 pixels. */
static bool is_rw2_truncated(struct source *source) {
    enum { WIDTH = 2, HEIGHT = 3, FORMAT = 0x2d, DATA_OFFSET = 0x118 };
    struct tiff_data t;
    if (!tiff_open(&t, source, 0, source->size)) return false;
    uint64_t at = t.first_directory;
    uint64_t pixels = (uint64_t)tiff_tag_value(&t, at, WIDTH) * tiff_tag_value(&t, at, HEIGHT);
    uint32_t format = tiff_tag_value(&t, at, FORMAT);
    uint64_t least_bytes = format >= 4 && format <= 7 ? pixels / 14 * 16 : 0;
    return tiff_tag_value(&t, at, DATA_OFFSET) + least_bytes > t.size;
}

/* The first row that matches wins. Every format that is not listed is a TIFF. */
static const struct container {
    uint64_t mark_at;
    char mark[5];
    void (*read_metadata)(struct decoding *); /* NULL if that is left to LibRaw or its JPEG */
    bool (*is_truncated)(struct source *);
} containers[] = {
    {8, "crx ", read_cr3, is_cr3_truncated}, {0, "FUJI", read_raf, is_raf_truncated},
    {6, "HEAP", NULL, is_crw_truncated},     {0, "FOVb", NULL, is_x3f_truncated},
    {0, "\0MRM", NULL, is_mrw_truncated},    {0, "IIU\0", read_tiff, is_rw2_truncated},
};

static struct container container_of(struct source *source) {
    for (size_t i = 0; i < COUNT(containers); i++) {
        if (says(source, containers[i].mark_at, containers[i].mark, 4)) return containers[i];
    }
    return (struct container){.read_metadata = read_tiff, .is_truncated = is_tiff_truncated};
}

void raw_read_metadata(struct decoding *d) {
    struct container container = container_of(&d->source);
    if (container.read_metadata) container.read_metadata(d);
}

bool raw_is_truncated(struct source *source) {
    return container_of(source).is_truncated(source);
}
