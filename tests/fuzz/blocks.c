#include "blocks.h"

#include <libexif/exif-format.h>
#include <libexif/exif-tag.h>

#include "fuzz.h"

struct tag {
    uint16_t number;
    ExifFormat format;
    const char *value;
    size_t size;
};
#define TAG(name, format, value) \
    { EXIF_TAG_##name, EXIF_FORMAT_##format, value, sizeof(value) - 1 }

enum { ENTRY_BYTES = 12 };

static void add_directory(struct buffer *b, const struct tag *tags, size_t count) {
    size_t value_at = b->size + 2 + count * ENTRY_BYTES + 4;
    add_little_endian(b, 2, count);
    for (const struct tag *tag = tags; tag < tags + count; tag++) {
        add_little_endian(b, 2, tag->number);
        add_little_endian(b, 2, tag->format);
        add_little_endian(b, 4, tag->size / exif_format_get_size(tag->format));
        if (tag->size > 4) {
            add_little_endian(b, 4, value_at);
            value_at += tag->size;
        } else {
            buffer_add(b, tag->value, tag->size);
            add_little_endian(b, 4 - tag->size, 0);
        }
    }
    add_little_endian(b, 4, 0);
    for (const struct tag *tag = tags; tag < tags + count; tag++)
        if (tag->size > 4) buffer_add(b, tag->value, tag->size);
}

struct buffer block_of_exif(void) {
    static const struct tag gps[] = {
        TAG(GPS_LATITUDE_REF, ASCII, "S\0"),
        TAG(GPS_LATITUDE, RATIONAL, "\x34\0\0\0\1\0\0\0\x1e\0\0\0\1\0\0\0"),
        TAG(GPS_LONGITUDE, SRATIONAL, "\x0d\0\0\0\1\0\0\0"),
    };
    static const struct tag first[] = {
        TAG(MAKE, ASCII, "Acme Imaging Corp.\0"),
        TAG(MODEL, ASCII, "Acme H\xe9ron\0"),
        TAG(ORIENTATION, SHORT, "\6\0"),
        TAG(EXPOSURE_TIME, RATIONAL, "\1\0\0\0\xfa\0\0\0"),
        TAG(GPS_INFO_IFD_POINTER, LONG, "\x08\0\0\0"),
        TAG(ISO_SPEED_RATINGS, SHORT, "\x64\0"),
        TAG(DATE_TIME_ORIGINAL, ASCII, "2023:12:30 23:04:21\0"),
        TAG(OFFSET_TIME_ORIGINAL, ASCII, "+02:00\0"),
        TAG(USER_COMMENT, UNDEFINED, "UNICODE\0h\0i\0"),
        TAG(XP_TITLE, BYTE, "a\0\x3d\xd8\x26\xdc\0\0"),
        TAG(LENS_MODEL, ASCII, "50 mm\0"),
    };
    struct buffer b = {0};
    ADD(&b, "II*\0\0\0\0\0");
    add_directory(&b, gps, COUNT(gps));
    b.bytes[4] = (char)b.size;
    add_directory(&b, first, COUNT(first));
    return b;
}

const char block_of_xmp[] =
    "<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#' "
    "xmlns:e='http://ns.adobe.com/exif/1.0/' xmlns:t='http://ns.adobe.com/tiff/1.0/' "
    "xmlns:d='http://purl.org/dc/elements/1.1/'>"
    "<r:Description e:DateTimeOriginal='2023-12-30T23:04:21.5+0200' e:FNumber='28/10' "
    "e:ISOSpeedRatings='1e2' e:GPSLatitude='52,30.5N' e:GPSLongitude='13,2,3W' t:Make='Acme'>"
    "<d:description><r:li>H&#233;ron &amp; egret</r:li></d:description></r:Description></r:RDF>";
