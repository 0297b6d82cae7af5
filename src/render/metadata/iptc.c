/* Reads IPTC's older format, IIM, and finds it among Photoshop's image resources. IIM is a series
 * of datasets, each with a marker, a record number, a tag and a size before its value. */
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "render/metadata/metadata.h"
#include "render/metadata/text.h"

enum {
    DATASET_MARKER = 0x1c,
    DATASET_HEAD_BYTES = 5,
    EXTENDED_SIZE = 0x8000, /* set in a size that only counts the bytes of the real size */
    APPLICATION_RECORD = 2,
    IPTC_RESOURCE = 0x0404,
};

enum tag {
    OBJECT_NAME = 5,
    KEYWORD = 25,
    DATE_CREATED = 55,
    TIME_CREATED = 60,
    DIGITAL_DATE = 62,
    DIGITAL_TIME = 63,
    HEADLINE = 105,
    CAPTION = 120,
};

struct bytes {
    const uint8_t *start;
    size_t size;
};

/* Takes `count` bytes off the front. Its start is NULL, and nothing is left, if there are fewer. */
static struct bytes take(struct bytes *rest, uint64_t count) {
    struct bytes taken = {0};
    if (count > rest->size) {
        rest->size = 0;
        return taken;
    }
    taken = (struct bytes){rest->start, count};
    *rest = (struct bytes){rest->start + count, rest->size - count};
    return taken;
}

static uint64_t take_number(struct bytes *rest, size_t count) {
    struct bytes number = take(rest, count);
    return number.start && count <= 4 ? big_endian(number.start, count) : UINT32_MAX;
}

/* Finds the next dataset of the application record that has that tag. */
static bool next_text(struct bytes *rest, enum tag tag, struct line *text) {
    while (rest->size >= DATASET_HEAD_BYTES && take_number(rest, 1) == DATASET_MARKER) {
        uint64_t record_and_tag = take_number(rest, 2);
        uint64_t size = take_number(rest, 2);
        if (size & EXTENDED_SIZE) size = take_number(rest, size - EXTENDED_SIZE);
        struct bytes value = take(rest, size);
        if (!value.start || record_and_tag != (APPLICATION_RECORD << 8 | tag)) continue;
        *text = line_from_bytes(value.start, value.size);
        return true;
    }
    return false;
}

static struct line first_text(struct bytes block, enum tag tag) {
    struct line text = {0};
    next_text(&block, tag, &text);
    return text;
}

/* The date is like 20110719, with zeros for the parts that are unknown, and the time is like
 * 113638+0200. */
static struct taken_time read_time(struct bytes block, enum tag date_tag, enum tag time_tag) {
    char text[64];
    snprintf(text, sizeof text, "%.10sT%.20s", first_text(block, date_tag).text,
             first_text(block, time_tag).text);
    return taken_time_parse(text, "");
}

void metadata_read_iptc(struct metadata *metadata, const uint8_t *start, size_t size) {
    const struct bytes block = {start, size};
    const struct description *known = &metadata->description;
    metadata_offer_time(metadata, TIME_IPTC_CREATED, read_time(block, DATE_CREATED, TIME_CREATED));
    metadata_offer_time(metadata, TIME_DIGITISED, read_time(block, DIGITAL_DATE, DIGITAL_TIME));
    if (!*known->title) metadata_set_title(metadata, first_text(block, OBJECT_NAME).text);
    if (!*known->title) metadata_set_title(metadata, first_text(block, HEADLINE).text);
    if (!metadata->has_xmp_caption) metadata_set_caption(metadata, first_text(block, CAPTION).text);
    if (metadata->has_xmp_tags) return;
    struct line keyword;
    struct bytes rest = block;
    for (int i = 0; i < LABELS_MAX && next_text(&rest, KEYWORD, &keyword); i++) {
        metadata_add_tag(metadata, keyword.text);
    }
}

/* A resource is a signature, a number, a name and its data. The last two are each padded to an even
 * size. */
void metadata_read_photoshop(struct metadata *metadata, const uint8_t *start, size_t size) {
    for (struct bytes rest = {start, size}; rest.size > 0;) {
        take(&rest, strlen("8BIM"));
        uint64_t number = take_number(&rest, 2);
        take(&rest, take_number(&rest, 1) | 1);
        uint64_t data_bytes = take_number(&rest, 4);
        struct bytes data = take(&rest, SMALLER(data_bytes, rest.size));
        if (number == IPTC_RESOURCE) {
            metadata_read_iptc(metadata, data.start, data.size);
            return;
        }
        take(&rest, data_bytes % 2);
    }
}
