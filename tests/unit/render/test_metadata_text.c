/* Names, captions and XMP packets, with no picture around them. */
/* Runs on: sanitizers, disk. */
#include <string.h>

#include "base/text.h"
#include "render/metadata/metadata.h"
#include "render/metadata/text.h"
#include "samples.h"

#define PACKET_START \
    "<x:xmpmeta xmlns:x='adobe:ns:meta/'>" \
    "<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#'" \
    " xmlns:e='http://ns.adobe.com/exif/1.0/' xmlns:d='http://purl.org/dc/elements/1.1/'" \
    " xmlns:other='http://example.org/'>"
#define PACKET(descriptions) PACKET_START descriptions "</r:RDF></x:xmpmeta>"

static struct metadata from_xmp(struct metadata metadata, const char *packet) {
    metadata_read_xmp(&metadata, (const uint8_t *)packet, strlen(packet));
    return metadata;
}
#define FROM_XMP(packet) from_xmp((struct metadata){0}, packet)

static void a_camera_names_its_brand_once(void **state) {
    (void)state;
    const char *cameras[][3] = {
        {"Canon", "Canon EOS 5D", "Canon EOS 5D"},
        {"NIKON CORPORATION", "NIKON D70", "NIKON D70"},
        {"OLYMPUS IMAGING CORP.  ", "E-M5    ", "OLYMPUS E-M5"},
        {"EASTMAN KODAK COMPANY", "KODAK DX4530", "KODAK DX4530"},
        {"CASIO COMPUTER CO.,LTD.", "EX-Z75", "CASIO EX-Z75"},
        {"Apple", "iPhone 15", "Apple iPhone 15"},
        {"Apple", "", "Apple"},
        {"", "Pixel 8", "Pixel 8"},
        {"  ", "", ""},
    };
    for (size_t i = 0; i < COUNT(cameras); i++) {
        struct metadata metadata = {0};
        metadata_set_camera(&metadata, cameras[i][0], cameras[i][1]);
        assert_string_equal(metadata.description.camera, cameras[i][2]);
    }
}

static void boilerplate_is_no_caption(void **state) {
    (void)state;
    struct metadata metadata = {0};
    metadata_set_camera(&metadata, "Acme", "Snap 3");
    metadata_set_caption(&metadata, "My first digital camera");
    const char *texts[] = {"OLYMPUS DIGITAL CAMERA   ",
                           "SONY DSC",
                           "DCIM\\100GOPRO",
                           "       ",
                           "<Digimax S500>",
                           "default",
                           "null",
                           "KODAK Digital Still Camera",
                           "Lavc57.107.100",
                           "Snap 3",
                           "Acme Snap 3"};
    for (size_t i = 0; i < COUNT(texts); i++) metadata_set_caption(&metadata, texts[i]);
    assert_string_equal(metadata.description.caption, "My first digital camera");
}

static void every_encoding_ends_as_a_line_of_utf8(void **state) {
    (void)state;
    assert_string_equal(line_from_bytes(" Café\r\nnoir\0junk", 17).text, "Café\nnoir");
    assert_string_equal(line_from_bytes("\x93Z\xfcrich\x94", 8).text, "“Zürich”");
    assert_string_equal(line_from_bytes("é\xff", 3).text, "é\xef\xbf\xbd");
    const uint8_t big[] = {0xfe, 0xff, 0, 0xe9, 0xd8, 0x3d, 0xdc, 0x26, 0xd8, 0x3d};
    assert_string_equal(line_from_utf16(big, sizeof big, ORDER_LITTLE).text, "é🐦\xef\xbf\xbd");

    char cut[6];
    LINE_COPY(cut, "ééé");
    assert_string_equal(cut, "éé");
    LINE_COPY(cut, "a \r\n\nb");
    assert_string_equal(cut, "a b");
}

static void the_whole_text_decides_its_encoding(void **state) {
    (void)state;
    const char *texts[][2] = {
        {"Caf\xe9", "Café"},
        {"\x93OL\xc9\x94 in Z\xfcrich", "“OLÉ” in Zürich"}, /* C9 94 is valid UTF-8 by chance */
        {"\xff Zoë in Zürich", "\xef\xbf\xbd Zoë in Zürich"},
        {"Zoë \xe2\x80", "Zoë \xef\xbf\xbd\xef\xbf\xbd"},
        {"\x80 \x81 \xe9", "€ \xef\xbf\xbd é"}, /* 81 has no meaning in Windows-1252 */
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_string_equal(line_from_bytes(texts[i][0], strlen(texts[i][0])).text, texts[i][1]);
}

/* The server refuses the whole answer if a repair would change one of its texts. */
static void random_bytes_need_no_repair(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        uint8_t bytes[2 * CAPTION_BYTES];
        size_t size = next_random(&seed) % sizeof bytes;
        for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(1 + next_random(&seed) % 255);
        struct line line =
            round % 2 ? line_from_bytes(bytes, size) : line_from_utf16(bytes, size, ORDER_BIG);
        for (char *at = line.text; (at = strchr(at, '\n'));) *at = ' ';
        struct arena arena = {0};
        assert_string_equal(text_repair(&arena, line.text, sizeof line.text - 1), line.text);
        arena_release(&arena);
    }
}

static void a_property_is_an_attribute_or_an_element_under_any_prefix(void **state) {
    (void)state;
    struct metadata metadata = FROM_XMP(
        "prefix" PACKET("<r:Description e:ExposureTime='1/250' other:FNumber='8'"
                        " e:GPSLatitude='33,30.0S'><e:GPSLongitude>70,15,0W</e:GPSLongitude>"
                        "<d:description> <r:Alt> <r:li>Tom &amp; Zo&#235;</r:li><r:li>no</r:li>"
                        "</r:Alt></d:description></r:Description>"));
    assert_string_equal(metadata.description.caption, "Tom & Zoë");
    assert_true(metadata.description.exposure.seconds == 1.0 / 250);
    assert_true(metadata.description.exposure.f_number == 0);
    assert_true(metadata.description.place.latitude == -33.5);
    assert_true(metadata.description.place.longitude == -70.25);
}

static void what_describes_a_part_does_not_describe_the_picture(void **state) {
    (void)state;
    struct metadata metadata =
        FROM_XMP(PACKET("<r:Description><other:Pasted>"
                        "<r:Description e:DateTimeOriginal='2001-01-01T10:00'>"
                        "<d:description>A face</d:description>"
                        "</r:Description></other:Pasted></r:Description>"));
    assert_false(metadata.taken.known || *metadata.description.caption);
}

static void xmp_only_fills_gaps(void **state) {
    (void)state;
    struct metadata from_exif = {.taken = {.known = true, .wall_s = 7},
                                 .description.exposure.f_number = 2};
    struct metadata metadata =
        from_xmp(from_exif, PACKET("<r:Description e:DateTimeOriginal='2001-01-01T10:00'"
                                   " e:FNumber='8' e:FocalLength='35/1'/>"));
    assert_int_equal(metadata.taken.wall_s, 7);
    assert_true(metadata.description.exposure.f_number == 2);
    assert_true(metadata.description.exposure.focal_length_mm == 35);
}

static void numbers_that_make_no_sense_are_unknown(void **state) {
    (void)state;
    struct description description =
        FROM_XMP(PACKET("<r:Description e:ExposureTime='1/0' e:FNumber='nan' e:FocalLength='-5'"
                        " e:ISOSpeedRatings='1e99' e:GPSLatitude='91N' e:GPSLongitude='1E'/>"))
            .description;
    const struct description unknown = {0};
    assert_memory_equal(&description, &unknown, sizeof unknown);
}

static void a_cut_packet_counts_as_far_as_it_goes_and_one_with_entities_not_at_all(void **state) {
    (void)state;
    assert_string_equal(
        FROM_XMP(PACKET_START "<r:Description d:description='Kept'><e:FNu").description.caption,
        "Kept");
    assert_string_equal(
        FROM_XMP("<!DOCTYPE x [<!ENTITY a 'b'>]>" PACKET("<r:Description d:description='&a;'/>"))
            .description.caption,
        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_names_its_brand_once),
        cmocka_unit_test(boilerplate_is_no_caption),
        cmocka_unit_test(every_encoding_ends_as_a_line_of_utf8),
        cmocka_unit_test(the_whole_text_decides_its_encoding),
        cmocka_unit_test(random_bytes_need_no_repair),
        cmocka_unit_test(a_property_is_an_attribute_or_an_element_under_any_prefix),
        cmocka_unit_test(what_describes_a_part_does_not_describe_the_picture),
        cmocka_unit_test(xmp_only_fills_gaps),
        cmocka_unit_test(numbers_that_make_no_sense_are_unknown),
        cmocka_unit_test(a_cut_packet_counts_as_far_as_it_goes_and_one_with_entities_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
