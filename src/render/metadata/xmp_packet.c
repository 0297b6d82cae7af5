/* A property is either an attribute of an rdf:Description or a child element of one. The value of
 * an element is its text, or the texts of the items of the list inside it. */
#include "render/metadata/xmp_packet.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "render/metadata/memory.h"

/* Expat gives a name as its namespace, a space and its local part. */
#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns# "
#define XML "http://www.w3.org/XML/1998/namespace "
#define DC "http://purl.org/dc/elements/1.1/ "
#define EXIF "http://ns.adobe.com/exif/1.0/ "
#define EXIF_EX "http://cipa.jp/exif/1.0/ "
#define PHOTOSHOP "http://ns.adobe.com/photoshop/1.0/ "
#define REGIONS "http://www.metadataworkinggroup.com/schemas/regions/ "
#define TIFF "http://ns.adobe.com/tiff/1.0/ "
#define XMP "http://ns.adobe.com/xap/1.0/ "
#define WINDOWS_PERSON "http://ns.microsoft.com/photo/1.2/t/Region# PersonDisplayName"

static const char *const property_names[XMP_PROPERTY_COUNT] = {
    [XMP_TIME_ORIGINAL] = (EXIF "DateTimeOriginal"),
    [XMP_TIME_CREATED] = (PHOTOSHOP "DateCreated"),
    [XMP_TIME_DIGITISED] = (EXIF "DateTimeDigitized"),
    [XMP_FILE_CREATED] = (XMP "CreateDate"),
    [XMP_FILE_MODIFIED] = (XMP "ModifyDate"),
    [XMP_MAKE] = (TIFF "Make"),
    [XMP_MODEL] = (TIFF "Model"),
    [XMP_LENS] = (EXIF_EX "LensModel"),
    [XMP_OLDER_LENS] = "http://ns.adobe.com/exif/1.0/aux/ Lens",
    [XMP_SECONDS] = (EXIF "ExposureTime"),
    [XMP_F_NUMBER] = (EXIF "FNumber"),
    [XMP_ISO] = (EXIF_EX "PhotographicSensitivity"),
    [XMP_OLDER_ISO] = (EXIF "ISOSpeedRatings"),
    [XMP_FOCAL_LENGTH] = (EXIF "FocalLength"),
    [XMP_LATITUDE] = (EXIF "GPSLatitude"),
    [XMP_LATITUDE_SIDE] = (EXIF "GPSLatitudeRef"),
    [XMP_LONGITUDE] = (EXIF "GPSLongitude"),
    [XMP_LONGITUDE_SIDE] = (EXIF "GPSLongitudeRef"),
    [XMP_TITLE] = (DC "title"),
    [XMP_HEADLINE] = (PHOTOSHOP "Headline"),
    [XMP_CAPTION] = (DC "description"),
    [XMP_USER_COMMENT] = (EXIF "UserComment"),
    [XMP_RATING] = (XMP "Rating"),
    [XMP_PROJECTION] = "http://ns.google.com/photos/1.0/panorama/ ProjectionType",
    [XMP_KEYWORDS] = (DC "subject"),
    [XMP_LIGHTROOM_KEYWORDS] = "http://ns.adobe.com/lightroom/1.0/ hierarchicalSubject",
    [XMP_DIGIKAM_KEYWORDS] = "http://www.digikam.org/ns/1.0/ TagsList",
    [XMP_PEOPLE] = "http://iptc.org/std/Iptc4xmpExt/2008-02-29/ PersonInImage",
    [XMP_REGIONS] = (REGIONS "Regions"),
    [XMP_WINDOWS_REGIONS] = "http://ns.microsoft.com/photo/1.2/ RegionInfo",
};

/* Depths count from rdf:RDF, which is 1. Deeper properties describe something other than the
 * picture, such as a picture that was pasted in. */
enum { DEPTH_OF_DESCRIPTION = 2, DEPTH_OF_PROPERTY = 3 };

/* Adding a label searches its list, so only this many are tried. */
enum { LABELS_TRIED_MAX = 8 * LABELS_MAX };

struct reader {
    XML_Parser parser;
    struct xmp_packet *packet;
    int depth;    /* 0 outside rdf:RDF */
    int property; /* the one whose element is open, or -1 */
    bool has_ended;
    bool has_doctype;
    bool is_default_language; /* of the element that began last */
    int labels_tried;
    size_t text_size;
    char text[2 * CAPTION_BYTES]; /* since the last tag */

    struct region {
        struct label name;
        bool is_no_face; /* such as a barcode, or the point of focus */
    } region;
};

static void add_label(struct reader *r, char list[LABELS_BYTES], const char *text) {
    if (!*text || ++r->labels_tried > LABELS_TRIED_MAX) return;
    struct label label;
    LINE_COPY(label.text, text);
    if (list == r->packet->nested_keywords) {
        for (char *bar = label.text; (bar = strchr(bar, '|'));) *bar = '/';
    }
    labels_add(list, label.text);
}

/* Of a text in several languages, the default one is kept, and else the first. */
static void keep_value(struct reader *r, int property, const char *text) {
    struct xmp_packet *packet = r->packet;
    if (property == XMP_KEYWORDS) {
        add_label(r, packet->keywords, text);
    } else if (property == XMP_LIGHTROOM_KEYWORDS || property == XMP_DIGIKAM_KEYWORDS) {
        add_label(r, packet->nested_keywords, text);
    } else if (property == XMP_PEOPLE) {
        add_label(r, packet->people, text);
    } else if (property >= 0 && property < XMP_TEXT_COUNT && *text &&
               (r->is_default_language || !*packet->texts[property].text)) {
        packet->texts[property] = line_from_bytes(text, strlen(text));
    }
}

static bool is_in_regions(const struct reader *r) {
    return r->property == XMP_REGIONS || r->property == XMP_WINDOWS_REGIONS;
}

static void keep_region_field(struct reader *r, const char *name, const char *text) {
    if (text_equal(name, REGIONS "Name") || text_equal(name, WINDOWS_PERSON)) {
        LINE_COPY(r->region.name.text, text);
    } else if (text_equal(name, REGIONS "Type")) {
        r->region.is_no_face = *text && !strstr(text, "Face") && !strstr(text, "Pet");
    }
}

static void end_region(struct reader *r) {
    if (!r->region.is_no_face) add_label(r, r->packet->people, r->region.name.text);
    r->region = (struct region){0};
}

static int property_named(const char *name) {
    return text_index(name, property_names, XMP_PROPERTY_COUNT);
}

static void on_start(void *context, const char *name, const char **attributes) {
    struct reader *r = context;
    r->text_size = 0;
    r->is_default_language = false;
    if (r->depth > 0 || text_equal(name, RDF "RDF")) r->depth++;
    if (r->depth == DEPTH_OF_PROPERTY) r->property = property_named(name);
    for (; *attributes; attributes += 2) {
        if (r->depth == DEPTH_OF_DESCRIPTION) {
            keep_value(r, property_named(attributes[0]), attributes[1]);
        } else if (is_in_regions(r)) {
            keep_region_field(r, attributes[0], attributes[1]);
        } else if (text_equal(attributes[0], XML "lang")) {
            r->is_default_language = text_equal(attributes[1], "x-default");
        }
    }
}

static void on_text(void *context, const char *text, int size) {
    struct reader *r = context;
    size_t count = SMALLER((size_t)size, sizeof r->text - 1 - r->text_size);
    memcpy(r->text + r->text_size, text, count);
    r->text_size += count;
}

/* The parser is stopped at the end of rdf:RDF, since writers pad a packet with all sorts of bytes.
 */
static void on_end(void *context, const char *name) {
    struct reader *r = context;
    r->text[r->text_size] = '\0';
    const char *text = text_trim(r->text);
    if (!is_in_regions(r)) {
        keep_value(r, r->property, text);
    } else if (text_equal(name, RDF "li")) {
        end_region(r);
    } else {
        keep_region_field(r, name, text);
    }
    r->text_size = 0;
    r->is_default_language = false;
    if (r->depth == DEPTH_OF_PROPERTY) r->property = -1;
    if (r->depth > 0 && --r->depth == 0) {
        r->has_ended = true;
        XML_StopParser(r->parser, XML_FALSE);
    }
}

/* Stops at a DOCTYPE. XMP never has one, and it could declare entities that expand without
 * bound. */
static void on_doctype(void *context, const char *name UNUSED, const char *system_id UNUSED,
                       const char *public_id UNUSED, int has_subset UNUSED) {
    struct reader *r = context;
    r->has_doctype = true;
    XML_StopParser(r->parser, XML_FALSE);
}

static unsigned long current_line(XML_Parser parser) {
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    return (unsigned long)XML_GetCurrentLineNumber64(parser); /* the other is deprecated there */
#else
    return XML_GetCurrentLineNumber(parser);
#endif
}

static struct xmp_error error_of(const struct reader *r) {
    enum XML_Error code = XML_GetErrorCode(r->parser);
    struct xmp_error error = {XMP_MALFORMED, XML_ErrorString(code), current_line(r->parser)};
    if (r->has_ended) {
        error.kind = XMP_OK;
    } else if (r->has_doctype) {
        error.cause = "a DOCTYPE, which XMP does not allow";
    } else if (code == XML_ERROR_NONE) {
        error.cause = "no rdf:RDF element";
    } else if (code == XML_ERROR_NO_MEMORY) {
        error.kind = XMP_OUT_OF_MEMORY;
    } else if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
               code == XML_ERROR_PARTIAL_CHAR) {
        error.kind = XMP_CUT_SHORT;
    }
    return error;
}

/* Expat goes over an unfinished value again with each piece, so the pieces are as large as the
 * memory allows. */
static void feed(XML_Parser parser, struct source *source, uint64_t at, uint64_t end,
                 size_t piece_bytes) {
    for (bool is_last = false; !is_last;) {
        size_t wanted = (size_t)SMALLER(end - at, piece_bytes);
        void *piece = XML_GetBuffer(parser, (int)wanted + 1);
        if (!piece) return;
        size_t size = source_copy(source, at, piece, wanted);
        at += size;
        is_last = at == end || size < wanted;
        if (XML_ParseBuffer(parser, (int)size, is_last) != XML_STATUS_OK) return;
    }
}

static bool is_utf16(const uint8_t *head, size_t size) {
    return size >= 2 && (big_endian(head, 2) == 0xfeff || big_endian(head, 2) == 0xfffe ||
                         big_endian(head, 2) == '<' || little_endian(head, 2) == '<');
}

/* An editor that saves a file as UTF-16 leaves its declaration of UTF-8 as it is, so that encoding
 * is forced. In any other, what comes before the first tag is skipped. */
struct xmp_error xmp_packet_parse(struct xmp_packet *packet, struct source *source, uint64_t offset,
                                  uint64_t size, size_t memory_bytes) {
    static const XML_Memory_Handling_Suite allocator = {allowance_allocate, allowance_reallocate,
                                                        free};
    size_t head_bytes = 0;
    const uint8_t *head = source_some(source, offset, &head_bytes);
    head_bytes = (size_t)SMALLER(head_bytes, size);
    const char *encoding = is_utf16(head, head_bytes) ? "UTF-16" : NULL;
    const uint8_t *tag = head_bytes && !encoding ? memchr(head, '<', head_bytes) : NULL;
    uint64_t start = offset + (tag ? (uint64_t)(tag - head) : 0);

    allowance_renew(memory_bytes);
    struct reader r = {.packet = packet, .property = -1};
    r.parser = XML_ParserCreate_MM(encoding, &allocator, " ");
    if (!r.parser) return (struct xmp_error){.kind = XMP_OUT_OF_MEMORY};
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    feed(r.parser, source, start, offset + size, memory_bytes / XMP_MEMORY_FACTOR);
    struct xmp_error error = error_of(&r);
    XML_ParserFree(r.parser);
    return error;
}
