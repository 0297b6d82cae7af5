/* Runs on: sanitizers. */
#include <string.h>

#include "../testing.h"
#include "model/dates/name_date.h"
#include "model/dates/time_zone.h"
#include "model/places/gazetteer.h"
#include "model/version.h"

#define UPLOADED "2027-03-01T12:00:00Z"

static struct taken_time parsed(const char *text) {
    struct taken_time time = {0};
    if (text) assert_true(date_parse(text, &time));
    return time;
}

static int64_t instant_of(const char *text) {
    struct taken_time time = parsed(text);
    return date_instant_ms(&time);
}

static void test_dates_in_names(UNUSED void **state) {
    static const char *const rows[][2] = {
        {"IMG-20200314-WA0007.jpg", "2020-03-14"},
        {"IMG_20200314_070809.jpg", "2020-03-14T07:08:09"},
        {"IMG20200314070809.jpg", "2020-03-14T07:08:09"},
        {"20200314_070809_001.jpg", "2020-03-14T07:08:09"},
        {"Screenshot_2020-03-14-07-08-09-123_com.app.png", "2020-03-14T07:08:09"},
        {"signal-2020-03-14-070809.jpg", "2020-03-14T07:08:09"},
        {"photo_12_2020-03-14_07-08-09.jpg", "2020-03-14T07:08:09"},
        {"WhatsApp Image 2020-03-14 at 19.08.09 (1).jpeg", "2020-03-14T19:08:09"},
        {"Screenshot 2020-03-14 at 7.08.09\u202fPM.png", "2020-03-14T19:08:09"},
        {"Screen Shot 2020-03-14 at 12.08.09 AM.png", "2020-03-14T00:08:09"},
        {"Снимок экрана 2020-03-14 в 07.08.09.png", "2020-03-14T07:08:09"},
        {"PXL_20200314_070809123.MP.jpg", "2020-03-14T07:08:09.123Z"},
        {"FB_IMG_1584169689000.jpg", "2020-03-14T07:08:09Z"},
        {"1957-06-05 Kites.tif", "1957-06-05"},
        {"Oma 05.06.1957.jpg", "1957-06-05"},
        {"2020-03-14 017.jpg", "2020-03-14"},
        {"2020-03-14_256199.jpg", "2020-03-14"},
        {"IMG_1987.jpg", ""},
        {"03-04-2020.jpg", ""},
        {"2020-0314.jpg", ""},
        {"20200230.jpg", ""},
        {"19570605.jpg", ""},
        {"P120200314.jpg", ""},
        {"2020031412.jpg", ""},
        {"20100314_10155512345678901_n.jpg", ""},
        {"received_1584169689000.jpeg", ""},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        struct taken_time time = name_date(rows[i][0]);
        CHECK(text_equal(date_format(&time).text, rows[i][1]), "%s gives \"%s\"", rows[i][0],
              date_format(&time).text);
    }
}

static void test_zones_by_name(UNUSED void **state) {
    int64_t minutes = 0;
    assert_true(time_zone_offset("Europe/Berlin", instant_of("2024-03-31T00:59:59Z"), &minutes));
    assert_int_equal(minutes, 60);
    assert_true(time_zone_offset("Europe/Berlin", instant_of("2024-03-31T01:00:00Z"), &minutes));
    assert_int_equal(minutes, 120);
    assert_true(time_zone_offset("Europe/Berlin", instant_of("2090-07-01T00:00:00Z"), &minutes));
    assert_int_equal(minutes, 120);
    assert_true(time_zone_exists("UTC") && time_zone_exists("Etc/GMT+5"));
    const char *others[] = {"",     "Europe",         "Mars/Olympus",  "+02:00",
                            "ABC3", "/etc/localtime", "Europe/../UTC", "leapseconds"};
    for (size_t i = 0; i < COUNT(others); i++) CHECK(!time_zone_exists(others[i]), "%s", others[i]);
}

static void test_zones_by_place(UNUSED void **state) {
    assert_string_equal(gazetteer_time_zone((struct place){34.1, -118.3}), "America/Los_Angeles");
    assert_string_equal(gazetteer_time_zone((struct place){27.9, 85.6}), "Asia/Kathmandu");
    assert_string_equal(gazetteer_time_zone((struct place){-16.8, -179.9}), "Pacific/Fiji");
    assert_null(gazetteer_time_zone((struct place){-40, -120}));
    assert_null(gazetteer_time_zone((struct place){90, 0}));
    assert_null(gazetteer_time_zone((struct place){0}));
}

struct choice {
    const char *source;
    const char *shown;
    const char *edit, *sidecar, *capture, *name, *lesser, *modified;
    struct place place;
    int64_t duration_ms;
};

static void check_choices(const struct choice *rows, size_t count) {
    for (const struct choice *row = rows; row < rows + count; row++) {
        struct version v = {
            .photo = {.edited_time = parsed(row->edit), .sidecar_time = parsed(row->sidecar)},
            .picture = {.taken = parsed(row->capture),
                        .lesser_time = parsed(row->lesser),
                        .duration_ms = row->duration_ms},
            .description.place = row->place,
            .filename = row->name ? row->name : "a.jpg",
            .file_time_ms = row->modified ? instant_of(row->modified) : TIME_UNKNOWN,
        };
        v.created_ms = v.photo.created_ms = instant_of(UPLOADED);
        struct photo_date date = photo_date_choose(&v);
        assert_string_equal(date_format(&date.time).text, row->shown);
        assert_string_equal(date_source_names[date.source], row->source);
    }
}

static void test_the_strongest_possible_time_counts(UNUSED void **state) {
    static const struct choice rows[] = {
        {"edit", "1987", .edit = "1987", .sidecar = "1990"},
        {"sidecar", "1990", .sidecar = "1990", .capture = "1991"},
        {"capture", "1991", .capture = "1991", .name = "1992-01-01.jpg"},
        {"name", "1992-01-01", .name = "1992-01-01.jpg", .lesser = "1993"},
        {"metadata", "1993", .lesser = "1993", .modified = "1994-01-01T10:00:00Z"},
        {"modified", "1994-01-01T10:00:00Z", .modified = "1994-01-01T10:00:00Z"},
        {.source = "uploaded", .shown = UPLOADED},
        {"capture", "2027-12-24", .capture = "2027-12-24"},
        {"metadata", "1993", .capture = "2641-08-14", .name = "2099-01-01", .lesser = "1993"},
        {"capture", "1991", .edit = "0198-05-01", .capture = "1991"},
        {"uploaded", UPLOADED, .modified = "1979-12-31T23:00:00Z"},
        {"uploaded", UPLOADED, .modified = "2107-01-01T00:00:00Z"},
    };
    check_choices(rows, COUNT(rows));
}

static void test_an_instant_is_shown_in_its_own_zone(UNUSED void **state) {
#define INSTANT "2024-01-01T03:00:00Z"
#define EVENING "2023-12-31T19:00:00"
    static const struct choice rows[] = {
        {"capture", INSTANT, .capture = INSTANT},
        {"capture", EVENING "-08:00", .capture = INSTANT, .place = {34.1, -118.3}},
        {"capture", EVENING "-08:00", .capture = INSTANT, .name = "VID_20231231_190000.mp4"},
        {"capture", EVENING "-08:00", .capture = INSTANT, .name = "VID_20231231_185900.mp4",
         .duration_ms = MINUTE_MS},
        {"capture", INSTANT, .capture = INSTANT, .name = "VID_20231231_185200.mp4"},
        {"capture", EVENING, .sidecar = INSTANT, .capture = EVENING},
        {"sidecar", EVENING "-08:00", .sidecar = INSTANT, .capture = "2020-01-01T00:00:00-08:00"},
        {"sidecar", EVENING ".250", .sidecar = EVENING, .capture = EVENING ".250"},
        {"capture", EVENING, .capture = EVENING, .place = {35, 135.7}},
    };
    check_choices(rows, COUNT(rows));
}

static void test_every_year_has_four_digits(UNUSED void **state) {
    struct taken_time time = parsed("0098-05-01T10:00:00");
    assert_string_equal(date_format_seconds(&time).text, "0098-05-01T10:00:00");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_dates_in_names),
        cmocka_unit_test(test_zones_by_name),
        cmocka_unit_test(test_zones_by_place),
        cmocka_unit_test(test_the_strongest_possible_time_counts),
        cmocka_unit_test(test_an_instant_is_shown_in_its_own_zone),
        cmocka_unit_test(test_every_year_has_four_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
