/* Runs on: sanitizers. */
#include <math.h>

#include "../testing.h"
#include "model/places/table.h"
#include "model/words.h"

static const char *or_none(const char *text) {
    return text ? text : "-";
}

/* Compares with "town, region, country", in which * stands for anything and - for nothing. */
static bool is_named(const struct named_place *found, const char *expected) {
    const char *parts[] = {found->name, found->region, found->country};
    for (size_t i = 0; i < COUNT(parts); i++) {
        size_t length = strcspn(expected, ",");
        const char *part = or_none(parts[i]);
        if (*expected != '*' && (strlen(part) != length || strncmp(part, expected, length) != 0)) {
            print_error("found %s, %s, %s\n", or_none(parts[0]), or_none(parts[1]),
                        or_none(parts[2]));
            return false;
        }
        expected += length + strspn(expected + length, ", ");
    }
    return true;
}

struct position_case {
    const char *what;
    struct place place;
    const char *expected;
};

static void check_positions(const struct position_case *cases, size_t count) {
    int wrong = 0;
    for (const struct position_case *c = cases; c < cases + count; c++) {
        struct named_place found;
        bool is_found = gazetteer_at(c->place, &found);
        assert_int_equal(is_found, found.id != 0);
        if (is_named(&found, c->expected)) continue;
        print_error("for %s, which is %s\n", c->what, c->expected);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

static void a_quarter_has_the_name_of_its_city(UNUSED void **state) {
    static const struct position_case cases[] = {
        {"Marienplatz", {48.1374, 11.5755}, "Munich, Bavaria, Germany"},
        {"Pasing", {48.1497, 11.4617}, "Munich, Bavaria, Germany"},
        {"the Eiffel Tower", {48.8584, 2.2945}, "Paris, Île-de-France, France"},
        {"Big Ben", {51.5007, -0.1246}, "London, England, United Kingdom"},
        {"Times Square", {40.758, -73.9855}, "New York City, New York, United States"},
        {"Shibuya", {35.6595, 139.7005}, "Tokyo, Tokyo, Japan"},
        {"Kinkaku-ji", {35.0394, 135.7292}, "Kyoto, Kyoto, Japan"},
        {"the Colosseum", {41.8902, 12.4922}, "Rome, Lazio, Italy"},
        {"the Brandenburg Gate", {52.5163, 13.3777}, "Berlin, *, Germany"},
        {"the opera house", {-33.8568, 151.2153}, "Sydney, New South Wales, Australia"},
        {"the Alfama", {38.7115, -9.1297}, "Lisbon, Lisbon, Portugal"},
        {"Liseberg", {57.6952, 11.9925}, "Göteborg, *, Sweden"},
        {"Copacabana", {-22.9711, -43.1822}, "Rio de Janeiro, *, Brazil"},
        {"the Golden Gate Park", {37.7694, -122.4862}, "San Francisco, California, *"},
        {"the Forbidden City", {39.9163, 116.3972}, "Beijing, *, China"},
        {"Red Square", {55.7539, 37.6208}, "Moscow, *, Russia"},
        {"the Sagrada Família", {41.4036, 2.1744}, "Barcelona, Catalonia, Spain"},
        {"the Acropolis", {37.9715, 23.7257}, "Athens, *, Greece"},
    };
    check_positions(cases, COUNT(cases));
}

static void a_suburb_with_a_town_hall_keeps_its_own_name(UNUSED void **state) {
    static const struct position_case cases[] = {
        {"the palace", {48.8049, 2.1204}, "Versailles, *, France"},
        {"the basilica", {48.9355, 2.3598}, "Saint-Denis, *, France"},
        {"the pier", {34.0101, -118.4962}, "Santa Monica, California, *"},
        {"Rodeo Drive", {34.0696, -118.4031}, "Beverly Hills, California, *"},
        {"the station", {40.7359, -74.0292}, "Hoboken, New Jersey, *"},
        {"Harvard", {42.3744, -71.1169}, "Cambridge, Massachusetts, *"},
        {"the station", {48.1903, 11.6468}, "Unterföhring, Bavaria, *"},
        {"Sanssouci", {52.4042, 13.0385}, "Potsdam, Brandenburg, *"},
        {"a village", {47.5622, 13.6493}, "Hallstatt, Upper Austria, Austria"},
    };
    check_positions(cases, COUNT(cases));
}

static void no_name_crosses_a_border(UNUSED void **state) {
    static const struct position_case cases[] = {
        {"the Rhine's left bank", {48.5735, 7.7935}, "Strasbourg, *, France"},
        {"its right bank", {48.5735, 7.8065}, "Kehl, *, Germany"},
        {"south of the fence", {32.535, -117.04}, "Tijuana, *, Mexico"},
        {"north of the fence", {32.549, -117.04}, "*, California, United States"},
        {"the Canadian falls", {43.0815, -79.0795}, "Niagara Falls, Ontario, Canada"},
        {"the American falls", {43.0865, -79.065}, "Niagara Falls, New York, United States"},
        {"Saint Peter's", {41.9022, 12.4539}, "*, *, Vatican City"},
        {"Castel Sant'Angelo", {41.9031, 12.4663}, "Rome, Lazio, Italy"},
        {"the casino", {43.7392, 7.428}, "*, *, Monaco"},
        {"an exclave", {42.4637, 1.9814}, "Llívia, *, Spain"},
        {"an enclave's mountains", {-29.4, 28.6}, "*, *, Lesotho"},
        {"a territory", {18.4655, -66.1057}, "San Juan, *, Puerto Rico"},
    };
    check_positions(cases, COUNT(cases));
}

static void far_from_a_town_only_the_region_or_country_is_named(UNUSED void **state) {
    static const struct position_case cases[] = {
        {"Uluru", {-25.3444, 131.0369}, "-, Northern Territory, Australia"},
        {"Old Faithful", {44.4605, -110.8281}, "-, *, United States"},
        {"Death Valley", {36.2302, -116.7677}, "-, *, United States"},
        {"the Sahara", {24, 1}, "-, -, Algeria"},
        {"the ice sheet", {75, -42}, "-, -, Greenland"},
        {"Antarctica", {-82, 30}, "-, -, Antarctica"},
        {"the South Pole", {-89.99, 0}, "-, -, Antarctica"},
        {"west of the date line", {-16.8, 179.99}, "*, *, Fiji"},
        {"east of it", {-16.8, -179.99}, "*, *, Fiji"},
        {"Chukotka", {67, -177}, "-, *, Russia"},
    };
    check_positions(cases, COUNT(cases));
}

static void the_open_sea_has_no_name(UNUSED void **state) {
    static const struct position_case cases[] = {
        {"the Atlantic", {35, -40}, "-, -, -"},
        {"the North Sea", {56, 3}, "-, -, -"},
        {"off Barcelona", {41.2, 2.45}, "-, -, -"},
        {"off Lisbon", {38.5, -9.8}, "-, -, -"},
        {"the Java Sea", {-5, 111}, "-, -, -"},
        {"the North Pole", {90, 0}, "-, -, -"},
        {"no fix", {0, 0}, "-, -, -"},
        {"no number", {NAN, 5}, "-, -, -"},
        {"a beach", {43.6935, 7.26}, "Nice, *, France"},
    };
    check_positions(cases, COUNT(cases));
}

static void a_town_is_found_by_its_names_in_other_languages(UNUSED void **state) {
    static const char *const cases[][2] = {
        {"Munich", "Munich, *, *"},
        {"MÜNCHEN", "Munich, *, *"},
        {"muenchen", "Munich, *, *"},
        {"Мюнхен", "Munich, *, *"},
        {"京都", "Kyoto, *, *"},
        {"서울", "Seoul, *, *"},
        {"Αθήνα", "Athens, *, Greece"},
        {"gothenb", "Göteborg, *, *"},
        {"Cologne", "Köln, *, *"},
        {"new york", "New York City, *, *"},
        {"st. louis", "St. Louis, *, *"},
        {"paris", "Paris, *, France"},
        {"Paris, Texas", "Paris, Texas, *"},
        {"paris tx", "Paris, Texas, *"},
        {"London Kanada", "London, Ontario, *"},
        {"Toskana", "Florence, *, *"},
        {"Brooklyn", "Brooklyn, New York, *"},
        {"Kreuzberg, Berlin", "Kreuzberg, *, Germany"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct named_place found[5] = {0};
        size_t count = gazetteer_search(cases[i][0], found, COUNT(found));
        CHECK(count > 0 && is_named(found, cases[i][1]), "%s", cases[i][0]);
    }
    static const char *const nothing[] = {"", " ,. ", "xqzzy", "Paris, Peru", "\n", "\xff"};
    for (size_t i = 0; i < COUNT(nothing); i++) {
        struct named_place found;
        CHECK(gazetteer_search(nothing[i], &found, 1) == 0, "%s", nothing[i]);
    }
}

static void the_names_of_a_town_include_its_regions_and_countrys(UNUSED void **state) {
    struct named_place munich;
    struct buffer names = {0};
    assert_true(gazetteer_find_id(2867714, &munich));
    assert_false(gazetteer_find_id(0, &(struct named_place){0}));
    buffer_add_text(&names, "\n");
    gazetteer_add_names(&names, munich.id);
    static const char *const wanted[] = {"\nmunich\n", "\nmunchen\n", "\nbavaria\n",
                                         "\nbayern\n", "\ngermany\n", "\ndeutschland\n",
                                         "\n德国\n"};
    for (size_t i = 0; i < COUNT(wanted); i++)
        CHECK(strstr(names.bytes, wanted[i]), "%s", wanted[i]);
    assert_null(strstr(names.bytes, "\nmuc\n"));
    buffer_release(&names);
}

static void remove_separators(char *text) {
    char *to = text;
    for (; *text; text++) {
        if (!strchr(" ,", *text)) *to++ = *text;
    }
    *to = '\0';
}

/* The keys are folded in JavaScript, and what is typed in C. */
static void a_key_is_spelled_as_the_search_spells_the_name(UNUSED void **state) {
    for (size_t i = 0; i < entry_count(); i += 7) {
        struct buffer words = {0};
        struct buffer keys = {0};
        words_add(&words, text_at(entry_at(i)->name));
        gazetteer_add_names(&keys, entry_at(i)->id);
        keys.bytes[strcspn(keys.bytes, "\n")] = '\0';
        remove_separators(words.bytes);
        remove_separators(keys.bytes);
        assert_string_equal(words.bytes, keys.bytes);
        buffer_release(&words);
        buffer_release(&keys);
    }
}

static void an_area_lists_its_largest_towns_also_across_the_date_line(UNUSED void **state) {
    struct named_place found[3];
    assert_int_equal(gazetteer_list((struct place){47, 10}, (struct place){50, 13}, found, 3), 3);
    assert_true(is_named(&found[0], "Munich, *, *") && is_named(&found[1], "Nürnberg, *, *"));
    assert_int_equal(gazetteer_list((struct place){-19, 178}, (struct place){-13, -171}, found, 3),
                     3);
    assert_true(is_named(&found[0], "*, *, Fiji") && is_named(&found[2], "Apia, *, Samoa"));
    assert_int_equal(gazetteer_list((struct place){30, -50}, (struct place){35, -40}, found, 3), 0);
}

/* The table is read again after it has been released. */
static void any_position_gives_a_town_nearby_or_none(UNUSED void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        struct place place = {(double)random_below(&seed, 1801) / 10 - 90,
                              (double)random_below(&seed, 3601) / 10 - 180};
        struct named_place found;
        struct named_place again;
        if (i % 1000 == 0) gazetteer_release_memory();
        const char *zone = gazetteer_time_zone(place);
        if (!gazetteer_at(place, &found)) continue;
        assert_true(gazetteer_find_id(found.id, &again));
        assert_ptr_equal(found.country, again.country);
        CHECK(!found.name || (zone && fabs(found.centre.latitude - place.latitude) < 1), "%f, %f",
              place.latitude, place.longitude);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quarter_has_the_name_of_its_city),
        cmocka_unit_test(a_suburb_with_a_town_hall_keeps_its_own_name),
        cmocka_unit_test(no_name_crosses_a_border),
        cmocka_unit_test(far_from_a_town_only_the_region_or_country_is_named),
        cmocka_unit_test(the_open_sea_has_no_name),
        cmocka_unit_test(a_town_is_found_by_its_names_in_other_languages),
        cmocka_unit_test(the_names_of_a_town_include_its_regions_and_countrys),
        cmocka_unit_test(a_key_is_spelled_as_the_search_spells_the_name),
        cmocka_unit_test(an_area_lists_its_largest_towns_also_across_the_date_line),
        cmocka_unit_test(any_position_gives_a_town_nearby_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
