#include "render/metadata.h"

#include <ctype.h>
#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/macros.h"

/* Reads exactly `digits` digits, and then passes one separator if there is one. -1 if they are not
 * there. Cameras and editors disagree on separators, so any will do. */
static int take_number(const char **text, int digits) {
    int value = 0;
    for (int i = 0; i < digits; i++, ++*text) {
        if (!isdigit((unsigned char)**text)) return -1;
        value = value * 10 + (**text - '0');
    }
    if (**text && strchr(":-/. T", **text)) ++*text;
    return value;
}

static bool parse_wall_time(const char *text, int64_t *wall_s) {
    int year = take_number(&text, 4);
    int month = take_number(&text, 2);
    int day = take_number(&text, 2);
    int hour = take_number(&text, 2);
    int minute = take_number(&text, 2);
    int second = *text ? take_number(&text, 2) : 0;
    if (year < 1800 || month < 1 || month > 12 || day < 1) return false;
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) {
        return false;
    }

    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *wall_s = timegm(&date) + hour * 3600 + minute * 60 + second;
    return date.tm_mday == day; /* timegm turns 30 February into a day in March */
}

static bool parse_offset(const char *text, int32_t *offset_minutes) {
    if (*text == 'Z') return true;
    if (*text != '+' && *text != '-') return false;
    int sign = *text++ == '-' ? -1 : 1;
    int hours = take_number(&text, 2);
    int minutes = take_number(&text, 2);
    if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return false;
    *offset_minutes = sign * (hours * 60 + minutes);
    return true;
}

struct taken_time taken_time_parse(const char *date, const char *offset) {
    struct taken_time taken = {.known = true};
    if (!parse_wall_time(date, &taken.wall_s)) return (struct taken_time){0};
    taken.has_offset = parse_offset(offset, &taken.offset_minutes);
    return taken;
}

/* Tags belong in one directory each, but some writers put them in the other. */
static const ExifEntry *find_entry(ExifData *exif, ExifTag tag) {
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], tag);
    return entry ? entry : exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
}

struct tag_text {
    char text[32];
};

static struct tag_text read_text(ExifData *exif, ExifTag tag) {
    struct tag_text value = {0};
    const ExifEntry *entry = find_entry(exif, tag);
    if (entry && entry->data) {
        memcpy(value.text, entry->data, SMALLER(entry->size, sizeof value.text - 1));
    }
    return value;
}

static struct taken_time read_time(ExifData *exif, ExifTag date, ExifTag offset) {
    return taken_time_parse(read_text(exif, date).text, read_text(exif, offset).text);
}

static unsigned read_orientation(ExifData *exif) {
    const ExifEntry *entry = find_entry(exif, EXIF_TAG_ORIENTATION);
    ExifByteOrder order = exif_data_get_byte_order(exif);
    if (!entry || !entry->data || entry->size < exif_format_get_size(entry->format)) return 0;
    if (entry->format == EXIF_FORMAT_SHORT) return exif_get_short(entry->data, order);
    if (entry->format == EXIF_FORMAT_LONG) return exif_get_long(entry->data, order);
    return 0;
}

/* libexif copies each tag's value, and thousands of tags can all claim the same 64 KiB. Its
 * allocator takes no context, hence the global. Half of the memory is left for its other needs. */
static int64_t allowance_bytes;

static void *allocate_within_allowance(ExifLong size) {
    enum { MALLOC_OVERHEAD_BYTES = 32 };
    int64_t cost = (int64_t)size + MALLOC_OVERHEAD_BYTES;
    if (cost > allowance_bytes) return NULL;
    allowance_bytes -= cost;
    return calloc(1, size);
}

static void *reallocate(void *old, ExifLong size) {
    return realloc(old, size);
}

static ExifData *load_exif(const uint8_t *block, size_t size) {
    static const uint8_t prefix[6] = "Exif\0";
    size_t missing = size >= sizeof prefix && !memcmp(block, prefix, sizeof prefix) ? 0 : 6;
    uint8_t *prefixed = malloc(sizeof prefix + size);

    allowance_bytes = METADATA_MEMORY_BYTES / 2;
    ExifMem *allocator = exif_mem_new(allocate_within_allowance, reallocate, free);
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

struct metadata metadata_from_exif(const uint8_t *block, size_t size) {
    struct metadata metadata = {0};
    ExifData *exif = load_exif(block, SMALLER(size, EXIF_MAX_BYTES));
    if (!exif) return metadata;

    metadata.orientation = orientation_from_exif(read_orientation(exif));
    metadata.taken = read_time(exif, EXIF_TAG_DATE_TIME_ORIGINAL, EXIF_TAG_OFFSET_TIME_ORIGINAL);
    if (!metadata.taken.known) {
        metadata.taken =
            read_time(exif, EXIF_TAG_DATE_TIME_DIGITIZED, EXIF_TAG_OFFSET_TIME_DIGITIZED);
    }
    exif_data_unref(exif);
    return metadata;
}

void metadata_read_exif(struct metadata *metadata, const uint8_t *block, size_t size) {
    struct metadata read = metadata_from_exif(block, size);
    metadata->orientation = read.orientation;
    if (read.taken.known) metadata->taken = read.taken;
}
