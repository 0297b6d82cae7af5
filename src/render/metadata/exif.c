/* Reads a block of EXIF into a struct metadata, with libexif. */
#include <libexif/exif-data.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/macros.h"
#include "render/formats/tiff_directory.h"
#include "render/metadata/memory.h"
#include "render/metadata/metadata.h"
#include "render/metadata/text.h"

enum { RENDERED_AS_PANORAMA = 6 }; /* Apple's value of CustomRendered */

/* Looks in both the EXIF directory and the main one. The standard assigns each tag to one of them,
 * but some writers use the other. */
static const ExifEntry *find_entry(ExifData *exif, ExifTag tag) {
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], tag);
    if (!entry) entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
    return entry && entry->data ? entry : NULL;
}

static struct line read_text(ExifData *exif, ExifTag tag) {
    const ExifEntry *entry = find_entry(exif, tag);
    return entry ? line_from_bytes(entry->data, entry->size) : (struct line){0};
}

/* Returns 0 if the value is missing, or is a fraction with denominator 0, which means "unknown". */
static double number_at(ExifData *exif, const ExifEntry *entry, size_t index) {
    size_t size = entry ? exif_format_get_size(entry->format) : 0;
    if (size == 0 || !entry->data || entry->size / size <= index) return 0;
    const uint8_t *bytes = entry->data + index * size;
    ExifByteOrder order = exif_data_get_byte_order(exif);
    if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(bytes, order);
    if (entry->format == EXIF_FORMAT_LONG) return exif_get_long(bytes, order);
    if (entry->format == EXIF_FORMAT_RATIONAL) {
        ExifRational value = exif_get_rational(bytes, order);
        return value.denominator ? (double)value.numerator / value.denominator : 0;
    }
    if (entry->format == EXIF_FORMAT_SRATIONAL) {
        ExifSRational value = exif_get_srational(bytes, order);
        return value.denominator ? fabs((double)value.numerator / value.denominator) : 0;
    }
    return 0;
}

static double read_number(ExifData *exif, ExifTag tag) {
    return number_at(exif, find_entry(exif, tag), 0);
}

static bool read_time(ExifData *exif, ExifTag date, ExifTag offset, struct metadata *metadata) {
    struct taken_time taken =
        taken_time_parse(read_text(exif, date).text, read_text(exif, offset).text);
    if (taken.known) metadata->taken = taken;
    return taken.known;
}

/* Reads a latitude or a longitude; NAN if it is missing. */
static double read_degrees(ExifData *exif, ExifTag tag, ExifTag side_tag, uint8_t negative_side) {
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_GPS], tag);
    const ExifEntry *side = exif_content_get_entry(exif->ifd[EXIF_IFD_GPS], side_tag);
    if (!entry) return NAN;
    double degrees = number_at(exif, entry, 0) + number_at(exif, entry, 1) / 60 +
                     number_at(exif, entry, 2) / 3600;
    bool is_negative = side && side->data && side->size > 0 && side->data[0] == negative_side;
    return is_negative ? -degrees : degrees;
}

/* The first eight bytes of UserComment name its encoding. Only ASCII and UTF-16 are read, since
 * camera makers store binary data under other names, or under none. */
static struct line read_user_comment(ExifData *exif) {
    const ExifEntry *entry = find_entry(exif, EXIF_TAG_USER_COMMENT);
    if (!entry || entry->size < 10) return (struct line){0};
    const uint8_t *text = entry->data + 8;
    size_t size = entry->size - 8;
    if (memcmp(entry->data, "ASCII\0\0", 8) == 0) return line_from_bytes(text, size);
    if (memcmp(entry->data, "UNICODE", 8) != 0) return (struct line){0};

    /* UTF-16 should be in the block's byte order, but editors change that order without converting
     * this text. A zero byte in the first character shows the real one. */
    bool is_big_endian = exif_data_get_byte_order(exif) == EXIF_BYTE_ORDER_MOTOROLA;
    if (text[0] == 0 || text[1] == 0) is_big_endian = text[0] == 0;
    return line_from_utf16(text, size, is_big_endian ? ORDER_BIG : ORDER_LITTLE);
}

static struct line read_windows_text(ExifData *exif, ExifTag tag) {
    const ExifEntry *entry = find_entry(exif, tag);
    return entry ? line_from_utf16(entry->data, entry->size, ORDER_LITTLE) : (struct line){0};
}

/* Each usable caption replaces the one before, so the best source comes last. */
static void read_caption(ExifData *exif, struct metadata *metadata) {
    metadata_set_caption(metadata, read_user_comment(exif).text);
    metadata_set_caption(metadata, read_windows_text(exif, EXIF_TAG_XP_COMMENT).text);
    metadata_set_caption(metadata, read_text(exif, EXIF_TAG_IMAGE_DESCRIPTION).text);
    metadata_set_caption(metadata, read_windows_text(exif, EXIF_TAG_XP_TITLE).text);
}

/* Apple's maker note is a signature and then a big-endian TIFF directory, whose offsets count from
 * the start of the note. */
static void read_apple_content_id(ExifData *exif, struct metadata *metadata) {
    enum { DIRECTORY_AT = 14, CONTENT_ID_TAG = 0x11 };
    const ExifEntry *note = find_entry(exif, EXIF_TAG_MAKER_NOTE);
    if (!note || note->size < DIRECTORY_AT || memcmp(note->data, "Apple iOS", 10) != 0) return;
    struct source source;
    source_init_memory(&source, note->data, note->size);
    struct tiff_data t = {
        .source = &source, .size = note->size, .order = ORDER_BIG, .word_bytes = 4};
    struct tiff_entry id = tiff_find(&t, DIRECTORY_AT, CONTENT_ID_TAG);
    if (id.size > 0)
        metadata_set_content_id(metadata, line_from_bytes(note->data + id.values, id.size).text);
}

static void read_tags(ExifData *exif, struct metadata *metadata) {
    double orientation = read_number(exif, EXIF_TAG_ORIENTATION);
    if (orientation > 0) metadata->orientation = orientation_from_exif((unsigned)orientation);
    if (!read_time(exif, EXIF_TAG_DATE_TIME_ORIGINAL, EXIF_TAG_OFFSET_TIME_ORIGINAL, metadata)) {
        read_time(exif, EXIF_TAG_DATE_TIME_DIGITIZED, EXIF_TAG_OFFSET_TIME_DIGITIZED, metadata);
    }
    metadata_set_camera(metadata, read_text(exif, EXIF_TAG_MAKE).text,
                        read_text(exif, EXIF_TAG_MODEL).text);
    metadata_set_lens(metadata, read_text(exif, EXIF_TAG_LENS_MODEL).text);
    struct exposure exposure = {.seconds = read_number(exif, EXIF_TAG_EXPOSURE_TIME),
                                .f_number = read_number(exif, EXIF_TAG_FNUMBER),
                                .iso = read_number(exif, EXIF_TAG_ISO_SPEED_RATINGS),
                                .focal_length_mm = read_number(exif, EXIF_TAG_FOCAL_LENGTH)};
    metadata_set_exposure(metadata, exposure);
    metadata_set_place(metadata,
                       read_degrees(exif, EXIF_TAG_GPS_LATITUDE, EXIF_TAG_GPS_LATITUDE_REF, 'S'),
                       read_degrees(exif, EXIF_TAG_GPS_LONGITUDE, EXIF_TAG_GPS_LONGITUDE_REF, 'W'));
    if (!*metadata->description.caption) read_caption(exif, metadata);
    read_apple_content_id(exif, metadata);
    metadata->is_panorama |= read_number(exif, EXIF_TAG_CUSTOM_RENDERED) == RENDERED_AS_PANORAMA;
}

static void *allocate(ExifLong size) {
    return allowance_allocate(size);
}

static void *reallocate(void *old, ExifLong size) {
    return realloc(old, size); /* only its lists of tags grow, which the block's size bounds */
}

static ExifData *load_exif(const uint8_t *block, size_t size) {
    static const uint8_t prefix[6] = "Exif\0";
    size_t missing = size >= sizeof prefix && !memcmp(block, prefix, sizeof prefix) ? 0 : 6;
    uint8_t *prefixed = malloc(sizeof prefix + size);

    allowance_renew();
    ExifMem *allocator = exif_mem_new(allocate, reallocate, free);
    ExifData *exif = prefixed ? exif_data_new_mem(allocator) : NULL;
    if (exif) {
        /* By default libexif drops tags that are out of place, and invents those it misses. */
        exif_data_unset_option(exif, EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
        exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
        memcpy(prefixed, prefix, sizeof prefix);
        memcpy(prefixed + missing, block, size);
        exif_data_load_data(exif, prefixed, (unsigned)(missing + size));
    }
    exif_mem_unref(allocator);
    free(prefixed);
    return exif;
}

void metadata_read_exif(struct metadata *metadata, const uint8_t *block, size_t size) {
    ExifData *exif = size > 0 ? load_exif(block, SMALLER(size, EXIF_MAX_BYTES)) : NULL;
    if (!exif) return;
    read_tags(exif, metadata);
    exif_data_unref(exif);
}
