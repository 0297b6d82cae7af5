/* Reads an XMP packet, which is RDF in XML, with expat. A property is either an attribute of an
 * rdf:Description or a child element of one; of an element, the first text inside is used. If the
 * packet is malformed, what was read before the error is kept. */
#include <expat.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "render/metadata/memory.h"
#include "render/metadata/metadata.h"
#include "render/metadata/text.h"

#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns# "
#define EXIF "http://ns.adobe.com/exif/1.0/ "
#define EXIF_EX "http://cipa.jp/exif/1.0/ "
#define TIFF "http://ns.adobe.com/tiff/1.0/ "

/* clang-format off */
enum property {
    /* Best first; xmp:CreateDate dates only the file. */
    TIME_ORIGINAL, TIME_CREATED, TIME_DIGITISED,
    MAKE, MODEL, LENS, OLDER_LENS, SECONDS, F_NUMBER, ISO, OLDER_ISO, FOCAL_LENGTH,
    LATITUDE, LONGITUDE, CAPTION, PROJECTION, PROPERTY_COUNT
};
/* clang-format on */

static const char *const property_names[PROPERTY_COUNT] = {
    [TIME_ORIGINAL] = (EXIF "DateTimeOriginal"),
    [TIME_CREATED] = "http://ns.adobe.com/photoshop/1.0/ DateCreated",
    [TIME_DIGITISED] = (EXIF "DateTimeDigitized"),
    [MAKE] = (TIFF "Make"),
    [MODEL] = (TIFF "Model"),
    [LENS] = (EXIF_EX "LensModel"),
    [OLDER_LENS] = "http://ns.adobe.com/exif/1.0/aux/ Lens",
    [SECONDS] = (EXIF "ExposureTime"),
    [F_NUMBER] = (EXIF "FNumber"),
    [ISO] = (EXIF_EX "PhotographicSensitivity"),
    [OLDER_ISO] = (EXIF "ISOSpeedRatings"),
    [FOCAL_LENGTH] = (EXIF "FocalLength"),
    [LATITUDE] = (EXIF "GPSLatitude"),
    [LONGITUDE] = (EXIF "GPSLongitude"),
    [CAPTION] = "http://purl.org/dc/elements/1.1/ description",
    [PROJECTION] = "http://ns.google.com/photos/1.0/panorama/ ProjectionType",
};

/* Depths count from rdf:RDF, which is 1. Deeper properties describe something other than the
 * picture, such as a face in it or a picture that was pasted in. */
enum { DEPTH_OF_DESCRIPTION = 2, DEPTH_OF_PROPERTY = 3 };

struct packet {
    XML_Parser parser;
    int depth;    /* 0 outside rdf:RDF */
    int property; /* the one whose element is open, or -1 */
    size_t text_size;
    char text[2 * CAPTION_BYTES]; /* since the last tag */
    struct line values[PROPERTY_COUNT];
};

static int property_named(const char *name) {
    return text_index(name, property_names, PROPERTY_COUNT);
}

static void keep_first(struct packet *packet, int property, const char *text, size_t size) {
    if (property < 0 || size == 0 || *packet->values[property].text) return;
    packet->values[property] = line_from_bytes(text, size);
}

static void on_start(void *context, const char *name, const char **attributes) {
    struct packet *packet = context;
    packet->text_size = 0;
    if (packet->depth > 0 || text_equal(name, RDF "RDF")) packet->depth++;
    if (packet->depth == DEPTH_OF_PROPERTY) packet->property = property_named(name);
    for (; packet->depth == DEPTH_OF_DESCRIPTION && *attributes; attributes += 2) {
        keep_first(packet, property_named(attributes[0]), attributes[1], strlen(attributes[1]));
    }
}

static void on_text(void *context, const char *text, int size) {
    struct packet *packet = context;
    size_t count = SMALLER((size_t)size, sizeof packet->text - packet->text_size);
    memcpy(packet->text + packet->text_size, text, count);
    packet->text_size += count;
}

static void on_end(void *context, const char *name UNUSED) {
    struct packet *packet = context;
    keep_first(packet, packet->property, packet->text, packet->text_size);
    packet->text_size = 0;
    if (packet->depth == DEPTH_OF_PROPERTY) packet->property = -1;
    if (packet->depth > 0) packet->depth--;
}

/* Stops at a DOCTYPE. XMP never has one, and it could declare entities that expand without
 * bound. */
static void on_doctype(void *context, const char *name UNUSED, const char *system_id UNUSED,
                       const char *public_id UNUSED, int has_subset UNUSED) {
    const struct packet *packet = context;
    XML_StopParser(packet->parser, XML_FALSE);
}

static void parse(struct packet *packet, const char *xml, size_t size) {
    static const XML_Memory_Handling_Suite allocator = {allowance_allocate, allowance_reallocate,
                                                        free};
    allowance_renew();
    XML_Parser parser = packet->parser = XML_ParserCreate_MM(NULL, &allocator, " ");
    if (!parser) return;
    XML_SetUserData(parser, packet);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    XML_Parse(parser, xml, (int)size, XML_TRUE);
    XML_ParserFree(parser);
}

/* "1/250" or "2.8". */
static double parse_fraction(const struct line *line) {
    char *rest = NULL;
    double numerator = strtod(line->text, &rest);
    double denominator = *rest == '/' ? strtod(rest + 1, NULL) : 1;
    return denominator > 0 ? numerator / denominator : 0;
}

/* "52,30.5N", "52,30,30N" or "-52.5"; NAN if it is none of them. */
static double parse_degrees(const struct line *line) {
    char *rest = NULL;
    double degrees = strtod(line->text, &rest);
    if (rest == line->text) return NAN;
    if (*rest == ',') degrees += strtod(rest + 1, &rest) / 60;
    if (*rest == ',') degrees += strtod(rest + 1, &rest) / 3600;
    if (*rest == 'S' || *rest == 'W') return -fabs(degrees);
    return *rest == 'N' || *rest == 'E' || !*rest ? degrees : NAN;
}

static void fill_gaps(struct metadata *metadata, const struct line *values) {
    const struct description *known = &metadata->description;
    for (int i = TIME_ORIGINAL; i <= TIME_DIGITISED && !metadata->taken.known; i++) {
        metadata->taken = taken_time_parse(values[i].text, "");
    }
    if (!*known->camera) metadata_set_camera(metadata, values[MAKE].text, values[MODEL].text);
    if (!*known->lens) metadata_set_lens(metadata, values[LENS].text);
    if (!*known->lens) metadata_set_lens(metadata, values[OLDER_LENS].text);
    if (!place_is_known(known->place)) {
        metadata_set_place(metadata, parse_degrees(&values[LATITUDE]),
                           parse_degrees(&values[LONGITUDE]));
    }

    struct exposure from_exif = known->exposure;
    struct exposure exposure = {.seconds = parse_fraction(&values[SECONDS]),
                                .f_number = parse_fraction(&values[F_NUMBER]),
                                .iso = parse_fraction(&values[*values[ISO].text ? ISO : OLDER_ISO]),
                                .focal_length_mm = parse_fraction(&values[FOCAL_LENGTH])};
    metadata_set_exposure(metadata, exposure);
    metadata_set_exposure(metadata, from_exif);
}

void metadata_read_xmp(struct metadata *metadata, const uint8_t *block, size_t size) {
    size = SMALLER(size, XMP_MAX_BYTES);
    const uint8_t *xml = size > 0 ? memchr(block, '<', size) : NULL;
    if (!xml) return;

    struct packet packet = {.property = -1};
    parse(&packet, (const char *)xml, size - (size_t)(xml - block));
    fill_gaps(metadata, packet.values);
    metadata_set_caption(metadata, packet.values[CAPTION].text);
    metadata->is_panorama |= *packet.values[PROJECTION].text != '\0';
}
