/* Reads a block of EXIF into a struct metadata, with libexif. */
#include <libexif/exif-data.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/bytes.h"
#include "base/macros.h"
#include "base/text.h"
#include "render/formats/tiff_directory.h"
#include "render/metadata/memory.h"
#include "render/metadata/metadata.h"
#include "render/metadata/text.h"

enum { RENDERED_AS_PANORAMA = 6 }; /* Apple's value of CustomRendered */
enum { TAG_RATING = 0x4746 };      /* written by Windows and by Sony's cameras */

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

static void read_times(ExifData *exif, struct metadata *metadata) {
    static const struct {
        enum time_tag tag;
        ExifTag date, fraction, offset;
    } times[] = {
        {TIME_ORIGINAL, EXIF_TAG_DATE_TIME_ORIGINAL, EXIF_TAG_SUB_SEC_TIME_ORIGINAL,
         EXIF_TAG_OFFSET_TIME_ORIGINAL},
        {TIME_DIGITISED, EXIF_TAG_DATE_TIME_DIGITIZED, EXIF_TAG_SUB_SEC_TIME_DIGITIZED,
         EXIF_TAG_OFFSET_TIME_DIGITIZED},
        {TIME_MODIFIED, EXIF_TAG_DATE_TIME, EXIF_TAG_SUB_SEC_TIME, EXIF_TAG_OFFSET_TIME},
    };
    for (size_t i = 0; i < COUNT(times); i++) {
        struct taken_time time = taken_time_parse(read_text(exif, times[i].date).text,
                                                  read_text(exif, times[i].offset).text);
        if (time.known && time.precision == PRECISION_SECOND && !time.millisecond) {
            struct line fraction = read_text(exif, times[i].fraction);
            time.millisecond = date_take_fraction(&(const char *){fraction.text});
        }
        metadata_offer_time(metadata, times[i].tag, time);
    }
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

/* Whether the bytes are valid UTF-8 without control characters, and then only padding. */
static bool is_plain_text(const uint8_t *bytes, size_t size) {
    while (size > 0 && (bytes[size - 1] == '\0' || bytes[size - 1] == ' ')) size--;
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length =
            utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(size - at), &code);
        if (length <= 0 || code == 0x7f || (code < ' ' && (code < '\t' || code > '\r')))
            return false;
        at += (size_t)length;
    }
    return size > strlen("JIS"); /* the name of an encoding that is not read */
}

/* UTF-16 should be in the block's byte order, but editors change that order without converting this
 * text. A zero byte in the first character shows the real one. */
static struct line read_utf16_comment(ExifData *exif, const uint8_t *text, size_t size) {
    bool is_big_endian = exif_data_get_byte_order(exif) == EXIF_BYTE_ORDER_MOTOROLA;
    if (text[0] == 0 || text[1] == 0) is_big_endian = text[0] == 0;
    return line_from_utf16(text, size, is_big_endian ? ORDER_BIG : ORDER_LITTLE);
}

/* The first eight bytes of UserComment name its encoding. They may be zeros, or missing, both
 * before a caption and before a camera maker's binary data. */
static struct line read_user_comment(ExifData *exif) {
    enum { NAME_SIZE = 8 };
    const ExifEntry *entry = find_entry(exif, EXIF_TAG_USER_COMMENT);
    if (!entry) return (struct line){0};
    bool is_unnamed = entry->size > NAME_SIZE && memcmp(entry->data, "\0\0\0\0\0\0\0", 8) == 0;
    bool is_ascii = entry->size >= NAME_SIZE && memcmp(entry->data, "ASCII", 5) == 0;
    bool is_utf16 = entry->size >= NAME_SIZE && memcmp(entry->data, "UNICODE", 8) == 0;
    size_t skipped = is_unnamed || is_ascii || is_utf16 ? NAME_SIZE : 0;
    const uint8_t *text = entry->data + skipped;
    size_t size = entry->size - skipped;
    if (!is_utf16) {
        return is_ascii || is_plain_text(text, size) ? line_from_bytes(text, size)
                                                     : (struct line){0};
    }
    return size < 2 ? (struct line){0} : read_utf16_comment(exif, text, size);
}

static struct line read_windows_text(ExifData *exif, ExifTag tag) {
    const ExifEntry *entry = find_entry(exif, tag);
    return entry ? line_from_utf16(entry->data, entry->size, ORDER_LITTLE) : (struct line){0};
}

/* Each usable caption replaces the one before, so the best source comes last. Windows copies its
 * title into ImageDescription, and some cameras their firmware's name. */
static void read_caption(ExifData *exif, struct metadata *metadata) {
    struct line title = read_windows_text(exif, EXIF_TAG_XP_TITLE);
    struct line description = read_text(exif, EXIF_TAG_IMAGE_DESCRIPTION);
    metadata_set_caption(metadata, title.text);
    metadata_set_caption(metadata, read_user_comment(exif).text);
    metadata_set_caption(metadata, read_windows_text(exif, EXIF_TAG_XP_SUBJECT).text);
    metadata_set_caption(metadata, read_windows_text(exif, EXIF_TAG_XP_COMMENT).text);
    if (!text_equal(description.text, title.text) &&
        !text_equal(description.text, read_text(exif, EXIF_TAG_SOFTWARE).text)) {
        metadata_set_caption(metadata, description.text);
    }
}

static void read_annotations(ExifData *exif, struct metadata *metadata) {
    const struct description *known = &metadata->description;
    if (!*known->caption) read_caption(exif, metadata);
    if (!*known->title)
        metadata_set_title(metadata, read_windows_text(exif, EXIF_TAG_XP_TITLE).text);
    if (!known->rating.is_set && find_entry(exif, (ExifTag)TAG_RATING))
        metadata_set_rating(metadata, read_number(exif, (ExifTag)TAG_RATING));
    if (metadata->has_xmp_tags) return;
    struct line keywords = read_windows_text(exif, EXIF_TAG_XP_KEYWORDS);
    for (char *rest = keywords.text; rest;) metadata_add_tag(metadata, strsep(&rest, ";"));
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
    read_times(exif, metadata);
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
    read_annotations(exif, metadata);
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

    allowance_renew(ALLOWANCE_BYTES);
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
