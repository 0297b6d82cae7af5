/* Parses an XMP packet, which is RDF in XML, with expat, and keeps the properties that we use. */
#pragma once

#include "render/metadata/text.h"
#include "render/source.h"

/* clang-format off */
enum xmp_property {
    XMP_TIME_ORIGINAL, XMP_TIME_CREATED, XMP_TIME_DIGITISED, XMP_FILE_CREATED, XMP_FILE_MODIFIED,
    XMP_MAKE, XMP_MODEL, XMP_LENS, XMP_OLDER_LENS,
    XMP_SECONDS, XMP_F_NUMBER, XMP_ISO, XMP_OLDER_ISO, XMP_FOCAL_LENGTH,
    XMP_LATITUDE, XMP_LATITUDE_SIDE, XMP_LONGITUDE, XMP_LONGITUDE_SIDE,
    XMP_TITLE, XMP_HEADLINE, XMP_CAPTION, XMP_USER_COMMENT, XMP_RATING, XMP_PROJECTION,
    XMP_TEXT_COUNT,

    /* These have any number of values, which go into the lists of struct xmp_packet. */
    XMP_KEYWORDS = XMP_TEXT_COUNT, XMP_LIGHTROOM_KEYWORDS, XMP_DIGIKAM_KEYWORDS, XMP_PEOPLE,
    XMP_REGIONS, XMP_WINDOWS_REGIONS,
    XMP_PROPERTY_COUNT
};
/* clang-format on */

struct xmp_packet {
    struct line texts[XMP_TEXT_COUNT]; /* empty where the packet has none */

    /* Lists of model/names/labels.h. */
    char keywords[LABELS_BYTES];
    char nested_keywords[LABELS_BYTES];
    char people[LABELS_BYTES];
};

struct xmp_error {
    enum { XMP_OK, XMP_MALFORMED, XMP_CUT_SHORT, XMP_OUT_OF_MEMORY } kind;
    const char *cause; /* for XMP_MALFORMED */
    unsigned long line;
};

/* Parses `size` bytes of UTF-8 or UTF-16 at `offset`. Expat gets `memory_bytes` for that, of which
 * it needs XMP_MEMORY_FACTOR times the longest value. `packet` must begin zeroed. After an error it
 * holds what came before. */
struct xmp_error xmp_packet_parse(struct xmp_packet *packet, struct source *source, uint64_t offset,
                                  uint64_t size, size_t memory_bytes);
#define XMP_MEMORY_FACTOR 8
