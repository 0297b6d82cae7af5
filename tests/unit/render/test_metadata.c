/* Dates and blocks of EXIF are read in any spelling, within a bound on memory. */
/* Runs on: sanitizers, disk. */
#include <libexif/exif-tag.h>
#include <string.h>
#include <sys/resource.h>

#include "render/metadata/metadata.h"
#include "samples.h"

#define DATE "2023:12:30 23:04:21"
#define DATE_S 1703977461

static struct metadata metadata_from_exif(const uint8_t *block, size_t size) {
    struct metadata metadata = {0};
    metadata_read_exif(&metadata, block, size);
    return metadata;
}

static struct metadata metadata_of(const struct sample_tag *tags, size_t count) {
    struct buffer block = sample_exif(tags, count);
    struct metadata metadata = metadata_from_exif((const uint8_t *)block.bytes, block.size);
    buffer_release(&block);
    return metadata;
}

static void dates_are_read_however_they_are_spelled(void **state) {
    (void)state;
    const char *spellings[] = {DATE,
                               "2023-12-30T23:04:21",
                               "2023/12/30 23:04:21",
                               "2023:12:30 23:04:21.68",
                               "20231230230421",
                               " 2023.12.30 23.04.21 ",
                               "2023-12-30_23-04-21",
                               "2023/12/30 11:04:21 PM"};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        struct taken_time taken = taken_time_parse(spellings[i], "");
        assert_true(taken.known && !taken.has_offset);
        assert_int_equal(taken.wall_s, DATE_S);
    }
    assert_int_equal(taken_time_parse("2023:12:30 23:04", "").wall_s, DATE_S - 21);
    assert_int_equal(taken_time_parse("2024/1/5 9: 4:00", "").wall_s, 1704445440);
    assert_int_equal(taken_time_parse("1969:12:31 23:59:59", "").wall_s, -1);
    assert_true(taken_time_parse("2024:02:29 00:00:00", "").known);
}

static void dates_that_make_no_sense_are_unknown(void **state) {
    (void)state;
    const char *dates[] = {"",
                           "0000:00:00 00:00:00",
                           "    :  :     :  :  ",
                           "2023:02:29 10:00:00",
                           "2023:13:01 10:00:00",
                           "30/12/2023 23:04:21",
                           "1970:01:01 00:00:00",
                           "1904:01:01 00:00:00",
                           "yesterday"};
    for (size_t i = 0; i < COUNT(dates); i++) {
        struct taken_time taken = taken_time_parse(dates[i], "+02:00");
        assert_false(taken.known || taken.has_offset || taken.wall_s);
    }
}

static void what_is_known_of_a_date_is_kept(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"1993", "1993"},
        {"1993:00:00 00:00:00", "1993"},
        {"1993-07", "1993-07"},
        {"1993:07:   :  :  ", "1993-07"},
        {"1993:07:00 10:00:00", "1993-07"},
        {"19930714", "1993-07-14"},
        {"1993:07:14   :  :  ", "1993-07-14"},
        {"1993:07:14 23:60:00", "1993-07-14"},
        {"2016:03:09 24:17:05", "2016-03-09T00:17:05"},
        {"2016:03:09 10:17:05.6", "2016-03-09T10:17:05.600"},
        {"2016-03-09T10:17:05,012345Z", "2016-03-09T10:17:05.012Z"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct taken_time taken = taken_time_parse(cases[i][0], "");
        assert_string_equal(date_format(&taken).text, cases[i][1]);
    }
}

static void only_a_sensible_offset_is_kept(void **state) {
    (void)state;
    assert_int_equal(taken_time_parse(DATE, "+05:45").offset_minutes, 345);
    assert_int_equal(taken_time_parse(DATE, "-03:30").offset_minutes, -210);
    assert_true(taken_time_parse(DATE, "+00:00").has_offset);
    assert_true(taken_time_parse(DATE, "Z").has_offset);

    const char *offsets[] = {"", "   :  ", "02:00", "+25:00", "+02:60", "+"};
    for (size_t i = 0; i < COUNT(offsets); i++) {
        struct taken_time taken = taken_time_parse(DATE, offsets[i]);
        assert_true(taken.known && !taken.has_offset);
    }
}

static void a_zone_may_trail_the_date(void **state) {
    (void)state;
    const char *dates[] = {"2023:12:30 23:04:00-05:00", "2023-12-30T23:04-05:00",
                           "2023-12-30T23:04:00.25-0500", "2023-12-30 23:04:00 -05",
                           "2023-12-30 23:04:00 GMT-5"};
    for (size_t i = 0; i < COUNT(dates); i++) {
        struct taken_time taken = taken_time_parse(dates[i], "");
        assert_int_equal(taken.wall_s, DATE_S - 21);
        assert_int_equal(taken.offset_minutes, -300);
    }
}

static void the_time_of_editing_is_never_the_time_taken(void **state) {
    (void)state;
    const struct sample_tag tags[] = {
        {EXIF_TAG_DATE_TIME, .text = "2025:01:01 00:00:00"},
        {EXIF_TAG_OFFSET_TIME, .text = "+01:00"},
        {EXIF_TAG_DATE_TIME_ORIGINAL, .text = DATE},
        {EXIF_TAG_OFFSET_TIME_ORIGINAL, .text = "+02:00"},
    };
    assert_false(metadata_of(tags, 2).taken.known);
    assert_int_equal(metadata_of(tags, 3).taken.wall_s, DATE_S);
    assert_false(metadata_of(tags, 3).taken.has_offset);
    assert_int_equal(metadata_of(tags, 4).taken.offset_minutes, 120);
}

static void the_time_digitised_stands_in_for_a_zeroed_original(void **state) {
    (void)state;
    const struct sample_tag tags[] = {
        {EXIF_TAG_DATE_TIME_ORIGINAL, .text = "0000:00:00 00:00:00"},
        {EXIF_TAG_DATE_TIME_DIGITIZED, .text = DATE},
    };
    assert_int_equal(metadata_of(tags, 2).taken.wall_s, DATE_S);
}

static void an_orientation_out_of_range_is_upright(void **state) {
    (void)state;
    const uint16_t values[] = {0, 1, 9, 65535};
    for (size_t i = 0; i < COUNT(values); i++) {
        struct sample_tag tag = {EXIF_TAG_ORIENTATION, .number = values[i]};
        struct orientation o = metadata_of(&tag, 1).orientation;
        assert_false(o.mirror_x || o.mirror_y || o.transpose);
    }
}

static void a_block_needs_no_prefix(void **state) {
    (void)state;
    struct buffer block = sample_exif(&(struct sample_tag){EXIF_TAG_ORIENTATION, .number = 6}, 1);
    const uint8_t *tiff = (const uint8_t *)block.bytes + 6;
    assert_true(metadata_from_exif(tiff, block.size - 6).orientation.transpose);
    buffer_release(&block);
}

static int64_t peak_resident_bytes(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss * KIB;
}

/* 2000 tags that each claim the same 30000 bytes would take libexif 60 MB. */
static void overlapping_tags_cannot_use_up_the_memory(void **state) {
    (void)state;
    enum { TAGS = 2000, FIRST_ENTRY = 16, ENTRY_BYTES = 12 };
    static struct sample_tag tags[TAGS] = {{EXIF_TAG_ORIENTATION, .number = 6}};
    for (size_t i = 1; i < TAGS; i++) {
        tags[i] = (struct sample_tag){(uint16_t)(0xd000 + i), .text = "filler"};
    }
    struct buffer block = sample_exif(tags, TAGS);
    for (size_t i = 1; i < TAGS; i++) {
        const uint8_t size_and_offset[] = {0, 0, 0x75, 0x30, 0, 0, 0, 8};
        memcpy(block.bytes + FIRST_ENTRY + i * ENTRY_BYTES + 4, size_and_offset, 8);
    }

    int64_t before = peak_resident_bytes();
    assert_true(metadata_from_exif((const uint8_t *)block.bytes, block.size).orientation.transpose);
    assert_true(peak_resident_bytes() - before <= 2 * METADATA_MEMORY_BYTES);
    buffer_release(&block);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dates_are_read_however_they_are_spelled),
        cmocka_unit_test(dates_that_make_no_sense_are_unknown),
        cmocka_unit_test(what_is_known_of_a_date_is_kept),
        cmocka_unit_test(only_a_sensible_offset_is_kept),
        cmocka_unit_test(a_zone_may_trail_the_date),
        cmocka_unit_test(the_time_of_editing_is_never_the_time_taken),
        cmocka_unit_test(the_time_digitised_stands_in_for_a_zeroed_original),
        cmocka_unit_test(an_orientation_out_of_range_is_upright),
        cmocka_unit_test(a_block_needs_no_prefix),
        cmocka_unit_test(overlapping_tags_cannot_use_up_the_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
