#include "render/metadata/png_text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "render/metadata/text.h"

const char *const png_text_keywords[PNG_TEXT_COUNT] = {
    [PNG_TEXT_EXIF] = "Raw profile type exif",
    [PNG_TEXT_APP1] = "Raw profile type APP1",
    [PNG_TEXT_IPTC] = "Raw profile type iptc",
    [PNG_TEXT_PHOTOSHOP] = "Raw profile type 8bim",
    [PNG_TEXT_RAW_XMP] = "Raw profile type xmp",
    [PNG_TEXT_XMP] = "XML:com.adobe.xmp",
    [PNG_TEXT_TITLE] = "Title",
    [PNG_TEXT_DESCRIPTION] = "Description",
    [PNG_TEXT_COMMENT] = "Comment",
    [PNG_TEXT_CREATED] = "Creation Time",
};

/* Decodes a raw profile in place. It is an empty line, a name, a size, and then lines of hex. */
static size_t decode_raw_profile(uint8_t *text, size_t size) {
    size_t at = 0;
    for (int lines = 0; at < size && lines < 3; at++) lines += text[at] == '\n';

    size_t digits = 0;
    for (; at < size; at++) {
        if (!isxdigit(text[at])) continue;
        int value = isdigit(text[at]) ? text[at] - '0' : tolower(text[at]) - 'a' + 10;
        text[digits / 2] = (uint8_t)(digits % 2 ? text[digits / 2] | value : value << 4);
        digits++;
    }
    return digits / 2;
}

static bool begins_with(const uint8_t *bytes, size_t size, const char *text) {
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

/* The profile named "iptc" holds either bare IPTC or Photoshop's resources around it. */
static void read_raw_profile(struct metadata *metadata, enum png_text which, const uint8_t *bytes,
                             size_t size) {
    if (which == PNG_TEXT_RAW_XMP || begins_with(bytes, size, "http://ns.adobe.com/xap/")) {
        metadata_read_xmp(metadata, bytes, size);
    } else if (begins_with(bytes, size, "8BIM")) {
        metadata_read_photoshop(metadata, bytes, size);
    } else if (which == PNG_TEXT_IPTC) {
        metadata_read_iptc(metadata, bytes, size);
    } else {
        metadata_read_exif(metadata, bytes, size);
    }
}

/* The standard suggests the form of mail, "Tue, 19 Jul 2011 11:36:38 +0200". Most programs write
 * that of EXIF or of XMP. */
static struct taken_time parse_creation_time(const char *text) {
    static const char *const forms[] = {"%a, %d %b %Y", "%a %d %b %Y", "%d %b %Y"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct tm day = {0};
        const char *rest = strptime(text, forms[i], &day);
        if (!rest) continue;
        char standard[80];
        snprintf(standard, sizeof standard, "%d-%d-%d%.40s", day.tm_year + 1900, day.tm_mon + 1,
                 day.tm_mday, rest);
        return taken_time_parse(standard, "");
    }
    return taken_time_parse(text, "");
}

static void read_plain_text(struct metadata *metadata, enum png_text which, const char *text) {
    const struct description *known = &metadata->description;
    if (which == PNG_TEXT_CREATED) {
        metadata_offer_time(metadata, TIME_FILE_CREATED, parse_creation_time(text));
    } else if (which == PNG_TEXT_TITLE) {
        if (!*known->title) metadata_set_title(metadata, text);
    } else if (!*known->caption) {
        metadata_set_caption(metadata, text);
    }
}

void png_text_read(struct metadata *metadata, enum png_text which, uint8_t *text, size_t size) {
    if (which < PNG_TEXT_XMP) {
        read_raw_profile(metadata, which, text, decode_raw_profile(text, size));
    } else if (which == PNG_TEXT_XMP) {
        metadata_read_xmp(metadata, text, size);
    } else {
        read_plain_text(metadata, which, line_from_bytes(text, size).text);
    }
}
