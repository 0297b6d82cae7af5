/* Thumbnails show the right colours, whatever the file's colour space. */
/* Runs on: sanitizers, disk. */
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <zlib.h>

#include "profiles.h"
#include "render/image/colour.h"

#define BRICK "-size 33x21 xc:rgb(200,80,60) -depth 8 -quality 98"
#define GREY "-size 33x21 xc:gray(128) -depth 8"
#define AS_STORED 200, 80, 60, 255
#define FROM_P3 216, 69, 50, 255
#define ROTATED 60, 200, 80, 255

/* Checks the last pixel, where odd sides leave chroma half covered. Releases the file. */
static void assert_shows(struct buffer file, int red, int green, int blue, int alpha) {
    struct render_result result = sample_render(&file, default_limits);
    assert_string_equal(result.failure.detail, "");
    struct render_thumbnail small = result.thumbnails[VARIANT_S];
    int width;
    int height;
    uint8_t *pixels = WebPDecodeRGBA(small.bytes, small.size, &width, &height);
    const uint8_t *last = pixels + 4 * ((size_t)width * (size_t)height - 1);
    const int expected[] = {red, green, blue, alpha};
    for (size_t i = 0; i < 4; i++) {
        assert_in_range(last[i], LARGER(expected[i] - 5, 0), expected[i] + 5);
    }
    WebPFree(pixels);
    render_result_release(&result);
    buffer_release(&file);
}

static struct buffer spliced(struct buffer file, size_t at, struct buffer piece) {
    struct buffer longer = {0};
    buffer_add(&longer, file.bytes, at);
    buffer_add(&longer, piece.bytes, piece.size);
    buffer_add(&longer, file.bytes + at, file.size - at);
    buffer_release(&file);
    buffer_release(&piece);
    return longer;
}

static struct buffer with_chunk(struct buffer png, const char *name, const void *data,
                                size_t size) {
    enum { END_OF_HEADER = 33 };
    struct buffer chunk = {0};
    add_big_endian(&chunk, size, 4);
    buffer_add(&chunk, name, 4);
    buffer_add(&chunk, data, size);
    add_big_endian(&chunk, crc32(0, (const Bytef *)chunk.bytes + 4, (uInt)size + 4), 4);
    return spliced(png, END_OF_HEADER, chunk);
}

/* Puts it before any other piece. */
static struct buffer with_piece(struct buffer jpeg, size_t number, size_t count, const char *data,
                                size_t size) {
    struct buffer segment = {0};
    add_big_endian(&segment, 0xffe2, 2);
    add_big_endian(&segment, size + 16, 2);
    buffer_add(&segment, "ICC_PROFILE", 12);
    add_big_endian(&segment, number << 8 | count, 2);
    buffer_add(&segment, data, size);
    return spliced(jpeg, 2, segment);
}

static struct buffer plain_png(const char *picture) {
    return sample_convert("%s -strip PNG24:-", picture);
}

static void profiles_are_applied_in_every_container(void **state) {
    (void)state;
    const char *outputs[] = {"jpg:-", "PNG24:-", "webp:-", "-define webp:lossless=true webp:-",
                             "tiff:-"};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        assert_shows(sample_with_profile(PROFILE_DISPLAY_P3, BRICK, outputs[i]), FROM_P3);
    }
    assert_shows(sample_with_profile(PROFILE_ROTATING_TABLE, BRICK, "jpg:-"), ROTATED);
    assert_shows(sample_with_profile(PROFILE_LINEAR_GREY, GREY, "jpg:-"), 188, 188, 188, 255);
    assert_shows(sample_with_profile(PROFILE_LINEAR_GREY, GREY, "png:-"), 188, 188, 188, 255);
}

static void cmyk_follows_its_profile_or_else_ideal_inks(void **state) {
    (void)state;
    const char *inks = BRICK " -colorspace CMYK";
    assert_shows(sample_with_profile(PROFILE_ROTATING_PRESS, inks, "jpg:-"), ROTATED);
    assert_shows(sample_convert("%s jpg:-", inks), AS_STORED);
}

static void an_srgb_profile_changes_no_byte(void **state) {
    (void)state;
    struct buffer files[] = {sample_convert("rose: jpg:-"),
                             sample_with_profile(PROFILE_SRGB, "rose:", "jpg:-")};
    struct render_result plain = sample_render(&files[0], default_limits);
    struct render_result tagged = sample_render(&files[1], default_limits);
    assert_true(files[1].size > files[0].size);
    assert_int_equal(plain.thumbnails[0].size, tagged.thumbnails[0].size);
    assert_memory_equal(plain.thumbnails[0].bytes, tagged.thumbnails[0].bytes,
                        plain.thumbnails[0].size);
    render_result_release(&plain);
    render_result_release(&tagged);
    for (size_t i = 0; i < COUNT(files); i++) buffer_release(&files[i]);
}

static void a_translucent_colour_is_converted_as_an_opaque_one(void **state) {
    (void)state;
    struct buffer png = sample_convert("-size 300x300 xc:rgba(128,128,128,0.4) -strip PNG32:-");
    assert_shows(with_chunk(png, "cICP", "\1\x08\0\1", 4), 188, 188, 188, 102);
}

/* The colour has no black, which convert forgets to multiply. */
static void a_tiff_shows_the_same_whether_its_alpha_is_associated_or_not(void **state) {
    (void)state;
    const char *kinds[] = {"associated", "unassociated"};
    const char *recipe = "-size 33x21 xc:rgba(255,80,60,0.4) -depth 8 -define tiff:alpha";
    for (size_t i = 0; i < COUNT(kinds); i++) {
        assert_shows(sample_convert("%s=%s tiff:-", recipe, kinds[i]), 255, 80, 60, 102);
        assert_shows(sample_convert("%s=%s -colorspace CMYK tiff:-", recipe, kinds[i]), 255, 80, 60,
                     102);
        assert_shows(sample_convert("%s=%s -colorspace Gray tiff:-", recipe, kinds[i]), 116, 116,
                     116, 102);
    }
}

static void pieces_of_a_profile_come_in_any_order_but_none_may_be_missing(void **state) {
    (void)state;
    struct buffer p3 = sample_profile(PROFILE_DISPLAY_P3);
    struct buffer jpeg = with_piece(sample_convert(BRICK " jpg:-"), 1, 2, p3.bytes, 100);
    assert_shows(with_piece(jpeg, 2, 2, p3.bytes + 100, p3.size - 100), FROM_P3);
    assert_shows(with_piece(sample_convert(BRICK " jpg:-"), 1, 2, p3.bytes, p3.size), AS_STORED);
    buffer_release(&p3);
}

static void a_broken_or_mismatched_profile_is_ignored(void **state) {
    (void)state;
    struct buffer p3 = sample_profile(PROFILE_DISPLAY_P3);
    struct buffer grey = sample_profile(PROFILE_LINEAR_GREY);
    assert_shows(with_piece(sample_convert(BRICK " jpg:-"), 1, 1, p3.bytes, 300), AS_STORED);
    assert_shows(with_piece(sample_convert(BRICK " jpg:-"), 1, 1, "nonsense", 8), AS_STORED);
    assert_shows(with_piece(sample_convert(BRICK " jpg:-"), 1, 1, grey.bytes, grey.size),
                 AS_STORED);
    struct buffer inks = sample_convert(BRICK " -colorspace CMYK jpg:-");
    assert_shows(with_piece(inks, 1, 1, p3.bytes, p3.size), AS_STORED);
    assert_shows(with_chunk(plain_png(BRICK), "iCCP", "name\0\0nonsense", 14), AS_STORED);
    buffer_release(&p3);
    buffer_release(&grey);
}

static void code_points_are_applied(void **state) {
    (void)state;
    assert_shows(with_chunk(plain_png(BRICK), "cICP", "\x0c\x0d\0\1", 4), FROM_P3);
    assert_shows(with_chunk(plain_png(BRICK), "cICP", "\x09\x0d\0\1", 4), 242, 37, 49, 255);
    assert_shows(with_chunk(plain_png(BRICK), "cICP", "\x63\x63\0\1", 4), AS_STORED);
}

static void hdr_keeps_its_midtones_and_has_room_above_white(void **state) {
    (void)state;
    enum { PQ = 16, HLG = 18 };
    /* Black, a grey card, paper white and the peak, at the signal levels of ITU-R BT.2408. */
    const uint8_t cases[][3] = {{PQ, 0, 0},  {PQ, 97, 101},  {PQ, 148, 225},  {PQ, 255, 254},
                                {HLG, 0, 0}, {HLG, 97, 101}, {HLG, 191, 225}, {HLG, 255, 249}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct image image = image_plan(CHANNELS_RGB, (struct dimensions){1, 1}, UPRIGHT);
        assert_true(image_allocate(&image));
        for (size_t c = 0; c < 3; c++) image.planes[c].samples[0] = cases[i][1];
        struct colour_space space = {.primaries = 9, .transfer = cases[i][0]};
        assert_true(colour_convert(&space, &image));
        for (size_t c = 0; c < 3; c++)
            assert_true(abs(*image.planes[c].samples - cases[i][2]) <= 2);
        image_release(&image);
    }
}

static void png_gamma_counts_only_with_chromaticities(void **state) {
    (void)state;
    const char *linear = "\0\1\x86\xa0";
    struct buffer points = {0};
    const size_t srgb[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    for (size_t i = 0; i < COUNT(srgb); i++) add_big_endian(&points, srgb[i], 4);

    assert_shows(with_chunk(plain_png(GREY), "gAMA", linear, 4), 128, 128, 128, 255);
    struct buffer png = with_chunk(plain_png(GREY), "cHRM", points.bytes, points.size);
    assert_shows(with_chunk(png, "gAMA", linear, 4), 188, 188, 188, 255);
    buffer_release(&points);

    const char *p3 = "-red-primary 0.68,0.32 -green-primary 0.265,0.69 -blue-primary 0.15,0.06";
    png = sample_convert(BRICK " %s -define png:exclude-chunk=sRGB,gAMA PNG24:-", p3);
    assert_shows(png, 217, 67, 46, 255);
}

static void a_camera_names_adobe_rgb_in_exif(void **state) {
    (void)state;
    static const char segment[] = "\xff\xe1\0\x46"
                                  "Exif\0\0MM\0*\0\0\0\x08"
                                  "\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x1a\0\0\0\0"
                                  "\0\1\xa0\x05\0\4\0\0\0\1\0\0\0\x2c\0\0\0\0"
                                  "\0\1\0\1\0\2\0\0\0\4R03\0\0\0\0\0";
    struct buffer exif = {0};
    buffer_add(&exif, segment, sizeof segment - 1);
    assert_shows(spliced(sample_convert(BRICK " jpg:-"), 2, exif), 229, 79, 57, 255);
}

static void assert_taken_at_noon(struct buffer png) {
    struct render_result result = sample_render(&png, default_limits);
    assert_true(result.picture.taken.known);
    assert_int_equal(result.picture.taken.wall_s, 946728000);
    render_result_release(&result);
    buffer_release(&png);
}

static void png_text_chunks_carry_exif_and_xmp(void **state) {
    (void)state;
    static const char xmp[] = "XML:com.adobe.xmp\0\0\0en\0\0"
                              "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
                              "<rdf:Description xmlns:exif='http://ns.adobe.com/exif/1.0/' "
                              "exif:DateTimeOriginal='2000-01-01T12:00:00'/></rdf:RDF>";
    assert_taken_at_noon(with_chunk(plain_png(GREY), "iTXt", xmp, sizeof xmp - 1));

    static const char exif[] = "Raw profile type exif\0\nexif\n      52\n"
                               "4578696600004d4d002a00000008000190030002000000140000001A00000000\n"
                               "323030303a30313a30312031323a30303a303000\n";
    assert_taken_at_noon(with_chunk(plain_png(GREY), "tEXt", exif, sizeof exif - 1));

    enum { KEYWORD_BYTES = 22 };
    Bytef packed[300] = "Raw profile type APP1";
    uLongf size = sizeof packed - KEYWORD_BYTES - 1;
    assert_int_equal(compress(packed + KEYWORD_BYTES + 1, &size,
                              (const Bytef *)exif + KEYWORD_BYTES, sizeof exif - KEYWORD_BYTES),
                     Z_OK);
    assert_taken_at_noon(with_chunk(plain_png(GREY), "zTXt", packed, KEYWORD_BYTES + 1 + size));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profiles_are_applied_in_every_container),
        cmocka_unit_test(cmyk_follows_its_profile_or_else_ideal_inks),
        cmocka_unit_test(an_srgb_profile_changes_no_byte),
        cmocka_unit_test(a_translucent_colour_is_converted_as_an_opaque_one),
        cmocka_unit_test(a_tiff_shows_the_same_whether_its_alpha_is_associated_or_not),
        cmocka_unit_test(pieces_of_a_profile_come_in_any_order_but_none_may_be_missing),
        cmocka_unit_test(a_broken_or_mismatched_profile_is_ignored),
        cmocka_unit_test(code_points_are_applied),
        cmocka_unit_test(hdr_keeps_its_midtones_and_has_room_above_white),
        cmocka_unit_test(png_gamma_counts_only_with_chromaticities),
        cmocka_unit_test(a_camera_names_adobe_rgb_in_exif),
        cmocka_unit_test(png_text_chunks_carry_exif_and_xmp),
    };
    render_prepare();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
