/* Titles, keywords, people, ratings and lesser dates, as editors write them in XMP and IPTC. */
/* Runs on: sanitizers. */
#include <string.h>

#include "render/metadata/boilerplate.h"
#include "render/metadata/metadata.h"
#include "render/metadata/png_text.h"
#include "samples.h"

#define PACKET(attributes, elements) \
    "<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#'" \
    " xmlns:e='http://ns.adobe.com/exif/1.0/' xmlns:d='http://purl.org/dc/elements/1.1/'" \
    " xmlns:x='http://ns.adobe.com/xap/1.0/' xmlns:p='http://ns.adobe.com/photoshop/1.0/'" \
    " xmlns:lr='http://ns.adobe.com/lightroom/1.0/' xmlns:dk='http://www.digikam.org/ns/1.0/'" \
    " xmlns:m='http://www.metadataworkinggroup.com/schemas/regions/'" \
    " xmlns:w='http://ns.microsoft.com/photo/1.2/'" \
    " xmlns:wr='http://ns.microsoft.com/photo/1.2/t/Region#'>" \
    "<r:Description " attributes ">" elements "</r:Description></r:RDF>"
#define LIST(name, items) "<" name "><r:Bag>" items "</r:Bag></" name ">"
#define ITEM(text) "<r:li>" text "</r:li>"

#define READ_XMP(metadata, packet) \
    metadata_read_xmp(metadata, (const uint8_t *)(packet), sizeof(packet) - 1)
#define READ_IPTC(metadata, block) \
    metadata_read_iptc(metadata, (const uint8_t *)(block), sizeof(block) - 1)

static void a_nested_keyword_is_one_tag(UNUSED void **state) {
    struct metadata m = {0};
    /* clang-format off */
    READ_XMP(&m, PACKET("",
        LIST("d:subject", ITEM("travel") ITEM("Portugal") ITEM("Port") ITEM("nef") ITEM(" "))
        LIST("lr:hierarchicalSubject", ITEM("Travel|Portugal") ITEM("darktable|format|nef"))
        LIST("dk:TagsList", ITEM("Travel/Portugal") ITEM("Pets/Rex"))));
    /* clang-format on */
    assert_string_equal(m.description.tags, "Travel/Portugal\nPets/Rex\nPort\n");
}

static void the_named_faces_are_people(UNUSED void **state) {
    struct metadata m = {0};
    /* clang-format off */
    READ_XMP(&m, PACKET("",
        "<m:Regions>" LIST("m:RegionList",
            ITEM("<r:Description m:Name='Zoë' m:Type='Face'><m:Area/></r:Description>")
            ITEM("<m:Name>4006381</m:Name><m:Type>BarCode</m:Type>")
            ITEM("<m:Type>Face</m:Type>")
            ITEM("<m:Type>Face</m:Type><m:Name>Unknown</m:Name>")
            "<r:li m:Name='Mira'/>") "</m:Regions>"
        LIST("w:RegionInfo", "<r:li wr:PersonDisplayName='zoë'/>"
            ITEM("<wr:PersonDisplayName>Ali</wr:PersonDisplayName>"))));
    /* clang-format on */
    assert_string_equal(m.description.people, "Zoë\nMira\nAli\n");
}

static void a_name_in_several_cases_and_forms_counts_once(UNUSED void **state) {
    /* clang-format off */
    const char xmp[] = "http://ns.adobe.com/xap/1.0/\0" PACKET("",
        LIST("d:subject", ITEM("Ägypten") ITEM("ägypten") ITEM("A\u0308gypten") ITEM("Agypten"))
        LIST("w:RegionInfo", "<r:li wr:PersonDisplayName='Ида'/><r:li wr:PersonDisplayName='ИДА'/>"));
    /* clang-format on */
    struct buffer plain = sample_jpeg((struct jpeg_recipe){0});
    struct buffer file = {0};
    add_big_endian(&file, 0xffd8ffe1, 4);
    add_big_endian(&file, 2 + sizeof xmp - 1, 2);
    buffer_add(&file, xmp, sizeof xmp - 1);
    buffer_add(&file, plain.bytes + 2, plain.size - 2);

    struct render_result result = sample_render(&file, default_limits);
    assert_string_equal(result.description.tags, "Ägypten\nAgypten\n");
    assert_string_equal(result.description.people, "Ида\n");
    render_result_release(&result);
    buffer_release(&file);
    buffer_release(&plain);
}

static void the_default_language_and_the_separate_sides_count(UNUSED void **state) {
    struct metadata m = {0};
    READ_XMP(&m, PACKET("x:Rating='-1' e:GPSLatitude='12.5' e:GPSLatitudeRef='S'"
                        " e:GPSLongitude='-45,15'",
                        LIST("d:title", "<r:li xml:lang='de'>Mole</r:li>"
                                        "<r:li xml:lang='x-default'>Pier</r:li>"
                                        "<r:li xml:lang='fr'>Jetée</r:li>")));
    assert_string_equal(m.description.title, "Pier");
    assert_true(m.description.rating.is_set && m.description.rating.value == 0);
    assert_true(m.description.place.latitude == -12.5 && m.description.place.longitude == -45.25);
}

#define IPTC \
    "\x1c\x01\x5a\0\3\x1b%G" \
    "\x1c\x02\x05\0\4Pier" \
    "\x1c\x02\x19\0\4M\xf6we" \
    "\x1c\x02\x19\x80\2\0\3sea" \
    "\x1c\x02\x37\0\01020110719" \
    "\x1c\x02\x3c\0\013113638+0200" \
    "\x1c\x02\x78\0\5Kites"

static void iptc_is_read_among_photoshops_resources(UNUSED void **state) {
    static const char resources[] = "8BIM\x04\x25\2ab\0\0\0\0\1x\0"
                                    "8BIM\x04\x04\0\0\0\0\0\xff" IPTC;
    struct metadata m = {0};
    metadata_read_photoshop(&m, (const uint8_t *)resources, sizeof resources - 1);
    assert_string_equal(m.description.title, "Pier");
    assert_string_equal(m.description.caption, "Kites");
    assert_string_equal(m.description.tags, "Möwe\nsea\n");
    assert_string_equal(date_format(&m.taken).text, "2011-07-19T11:36:38+02:00");
}

static void xmp_wins_over_iptc_in_either_order(UNUSED void **state) {
    for (int is_xmp_first = 0; is_xmp_first < 2; is_xmp_first++) {
        struct metadata m = {0};
        if (!is_xmp_first) READ_IPTC(&m, IPTC);
        READ_XMP(&m, PACKET("d:title='T' d:description='C' p:DateCreated='2011-07-19'",
                            LIST("d:subject", ITEM("gull"))));
        if (is_xmp_first) READ_IPTC(&m, IPTC);
        assert_string_equal(m.description.title, "T");
        assert_string_equal(m.description.caption, "C");
        assert_string_equal(m.description.tags, "gull\n");
        assert_string_equal(date_format(&m.taken).text, "2011-07-19T11:36:38+02:00"); /* exacter */
    }
}

static void the_year_of_a_scanned_print_beats_the_time_of_the_scan(UNUSED void **state) {
    struct metadata m = {0};
    metadata_offer_time(&m, TIME_ORIGINAL, taken_time_parse("2641:08:14 07:21:33", ""));
    metadata_offer_time(&m, TIME_DIGITISED, taken_time_parse("2020:01:02 03:04:05", ""));
    READ_XMP(&m, PACKET("p:DateCreated='1993' x:ModifyDate='2022-01-01' x:CreateDate='2021'", ""));
    assert_string_equal(date_format(&m.taken).text, "1993");
    assert_string_equal(date_format(&m.lesser_time).text, "2021");
}

static void the_creation_time_of_a_png_has_several_forms(UNUSED void **state) {
    char texts[][40] = {"Tue, 19 Jul 2011 11:36:38 +0200", "19 Jul 2011 11:36:38 GMT",
                        "Tue 19 Jul 2011 11:36:38 AM CEST", "2011:07:19 11:36:38"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        struct metadata m = {0};
        png_text_read(&m, PNG_TEXT_CREATED, (uint8_t *)texts[i], strlen(texts[i]));
        assert_memory_equal(date_format(&m.lesser_time).text, "2011-07-19T11:36:38", 19);
        assert_false(m.taken.known);
    }
}

static void a_model_a_version_or_a_file_number_is_boilerplate(UNUSED void **state) {
    const char *filler[] = {"DCF 1.0",  "Ver.1.02", "EPSON DSC picture", "DSC00019", "_DSC0019.NEF",
                            "img_1234", "P1010001", "100-0015",          "000015",   "Acme",
                            "snap 3",   "{\"a\":1}"};
    const char *written[] = {"1987", "Dscovery", "Img 5", "Route 66", "p 3", "Acme's fair", "3.14"};
    for (size_t i = 0; i < COUNT(filler); i++)
        CHECK(is_boilerplate(filler[i], "Acme Snap 3"), "%s", filler[i]);
    for (size_t i = 0; i < COUNT(written); i++)
        CHECK(!is_boilerplate(written[i], "Acme Snap 3"), "%s", written[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nested_keyword_is_one_tag),
        cmocka_unit_test(the_named_faces_are_people),
        cmocka_unit_test(a_name_in_several_cases_and_forms_counts_once),
        cmocka_unit_test(the_default_language_and_the_separate_sides_count),
        cmocka_unit_test(iptc_is_read_among_photoshops_resources),
        cmocka_unit_test(xmp_wins_over_iptc_in_either_order),
        cmocka_unit_test(the_year_of_a_scanned_print_beats_the_time_of_the_scan),
        cmocka_unit_test(the_creation_time_of_a_png_has_several_forms),
        cmocka_unit_test(a_model_a_version_or_a_file_number_is_boilerplate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
