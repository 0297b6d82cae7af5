#include "cmd/export/xmp.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "cmd/cli/client.h"
#include "model/date.h"

static const char head[] = "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n"
                           "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\" x:xmptk=\"Sleetgarden\">\n"
                           " <rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">\n"
                           "  <rdf:Description rdf:about=\"\"\n"
                           "    xmlns:dc=\"http://purl.org/dc/elements/1.1/\"\n"
                           "    xmlns:exif=\"http://ns.adobe.com/exif/1.0/\"\n"
                           "    xmlns:Iptc4xmpExt=\"http://iptc.org/std/Iptc4xmpExt/2008-02-29/\"\n"
                           "    xmlns:lr=\"http://ns.adobe.com/lightroom/1.0/\"\n"
                           "    xmlns:photoshop=\"http://ns.adobe.com/photoshop/1.0/\"\n"
                           "    xmlns:xmp=\"http://ns.adobe.com/xap/1.0/\">\n";

static const char tail[] = "  </rdf:Description>\n"
                           " </rdf:RDF>\n"
                           "</x:xmpmeta>\n"
                           "<?xpacket end=\"w\"?>\n";

/* XML cannot hold most control characters, U+FFFE or U+FFFF, even escaped, and one of them would
 * make the whole file unreadable. `slash` is written in place of each "/". */
static void add_text(struct buffer *out, const char *text, char slash) {
    for (; *text; text++) {
        if (text_after(text, "\xef\xbf\xbe") || text_after(text, "\xef\xbf\xbf")) {
            text += 2;
        } else if (*text == '/') {
            buffer_add(out, &slash, 1);
        } else if ((unsigned char)*text >= ' ' || *text == '\n' || *text == '\t') {
            buffer_add_markup(out, (char[]){*text, '\0'});
        }
    }
}

static void add_simple(struct buffer *out, const char *property, const char *value) {
    buffer_printf(out, "   <%s>%s</%s>\n", property, value, property);
}

/* An empty text is written too: it tells readers that the one in the file has been removed. */
static void add_sentence(struct buffer *out, const char *property, const char *text) {
    if (!text) return;
    buffer_printf(out, "   <%s><rdf:Alt><rdf:li xml:lang=\"x-default\">", property);
    add_text(out, text, '/');
    buffer_printf(out, "</rdf:li></rdf:Alt></%s>\n", property);
}

static bool was_edited(json_t *photo, const char *field) {
    json_t *names = json_object_get(photo, "edited");
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (text_equal(json_string_value(json_array_get(names, i)), field)) return true;
    }
    return false;
}

/* How a nested keyword such as Travel/Portugal is written. */
enum nesting { AS_IT_IS, LAST_PART, WITH_BARS };

/* A list that the owner has emptied is written too, as an empty text is. */
static void add_bag(struct buffer *out, const char *property, json_t *photo, const char *field,
                    enum nesting nesting) {
    json_t *texts = json_object_get(photo, field);
    if (json_array_size(texts) == 0) {
        if (was_edited(photo, field)) add_simple(out, property, "<rdf:Bag/>");
        return;
    }
    buffer_printf(out, "   <%s><rdf:Bag>\n", property);
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        if (!text) continue;
        const char *slash = strrchr(text, '/');
        if (nesting == LAST_PART && slash && slash[1]) text = slash + 1;
        buffer_add_text(out, "    <rdf:li>");
        add_text(out, text, nesting == WITH_BARS ? '|' : '/');
        buffer_add_text(out, "</rdf:li>\n");
    }
    buffer_printf(out, "   </rdf:Bag></%s>\n", property);
}

/* XMP writes a partial date by leaving out what is not known. */
static void add_date(struct buffer *out, json_t *photo) {
    struct taken_time time;
    const char *text = field_text(photo, "takenAt");
    if (!text || !date_parse_shown(text, field_text(photo, "datePrecision"), &time)) return;
    struct time_text date = date_format(&time);
    add_simple(out, "exif:DateTimeOriginal", date.text);
    add_simple(out, "photoshop:DateCreated", date.text);
}

/* As whole degrees, minutes and a side: "12,30.000000S". */
static void add_coordinate(struct buffer *out, const char *property, double degrees,
                           const char sides[2]) {
    const long long per_minute = 1000000;
    long long units = llround(fabs(degrees) * 60 * (double)per_minute);
    buffer_printf(out, "   <%s>%lld,%lld.%06lld%c</%s>\n", property, units / per_minute / 60,
                  units / per_minute % 60, units % per_minute, sides[degrees < 0], property);
}

/* A place that the owner has removed is written as empty values, as an empty text is. */
static void add_place(struct buffer *out, json_t *photo) {
    double latitude = 0;
    double longitude = 0;
    json_t *place = json_object_get(photo, "place");
    if (json_unpack(place, "{sF sF}", "latitude", &latitude, "longitude", &longitude) == 0) {
        add_coordinate(out, "exif:GPSLatitude", latitude, "NS");
        add_coordinate(out, "exif:GPSLongitude", longitude, "EW");
    } else if (was_edited(photo, "place")) {
        add_simple(out, "exif:GPSLatitude", "");
        add_simple(out, "exif:GPSLongitude", "");
    }
}

/* The namespace is declared in place, since only the XMP of a turned photo needs it. */
static void add_orientation(struct buffer *out, json_int_t orientation) {
    if (orientation == 0) return;
    buffer_printf(out,
                  "   <tiff:Orientation xmlns:tiff=\"http://ns.adobe.com/tiff/1.0/\">%lld"
                  "</tiff:Orientation>\n",
                  orientation);
}

void xmp_write(struct buffer *out, json_t *photo) {
    json_t *rating = json_object_get(photo, "rating");
    buffer_add_text(out, head);
    const char *title = field_text(photo, "title");
    add_sentence(out, "dc:title", !title && was_edited(photo, "title") ? "" : title);
    add_sentence(out, "dc:description", field_text(photo, "caption"));
    add_bag(out, "dc:subject", photo, "tags", LAST_PART);
    add_bag(out, "lr:hierarchicalSubject", photo, "tags", WITH_BARS);
    add_bag(out, "Iptc4xmpExt:PersonInImage", photo, "people", AS_IT_IS);
    if (json_is_integer(rating))
        buffer_printf(out, "   <xmp:Rating>%lld</xmp:Rating>\n", json_integer_value(rating));
    add_date(out, photo);
    add_orientation(out, field_number(photo, "orientation"));
    add_place(out, photo);
    buffer_add_text(out, tail);
}
