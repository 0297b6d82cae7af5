/* What an edit makes of a photo, and what follows from a rotation, over seeded inputs. */
/* Runs on: sanitizers. */
#include "../testing.h"
#include "model/edits/photo_edit.h"
#include "model/edits/rotation.h"

#define DAY_S (DAY_MS / SECOND_MS)

static struct version photo_taken(const char *text) {
    struct version v = {.picture.kind = KIND_PHOTO};
    assert_true(date_parse(text, &v.photo.date.time));
    return v;
}

/* Stores the outcome as app/photos/edits.c does. */
static bool apply(struct arena *a, struct photo_edit edit, struct version *v) {
    struct owner_edits after;
    struct err e;
    if (!photo_edit_work_out(a, &edit, v, &after, &e)) {
        assert_int_equal(e.code, ERR_CONFLICT);
        return false;
    }
    v->photo.edited = after.annotations;
    v->photo.edited_time = after.time;
    v->photo.is_favourite = after.is_favourite;
    if (after.time.known) v->photo.date.time = after.time;
    return true;
}

static void test_a_shift_gives_a_valid_date_and_can_be_reversed(UNUSED void **state) {
    static const char *const dates[] = {"2024-02-29T23:59:59.250+05:45", "1969-12-31T00:00:01",
                                        "1987-06-05", "1500-01-01", "2499-12-31T23:59:59"};
    size_t refused = 0;
    for (uint64_t round = 0, seed = 1; round < 5000; round++) {
        struct version v = photo_taken(dates[round % COUNT(dates)]);
        const struct taken_time before = v.photo.date.time;
        const struct taken_time *now = &v.photo.date.time;
        int64_t size_s = (int64_t)random_below(&seed, (size_t)2 << random_below(&seed, 30)) * 17;
        int64_t shift_s = round % 2 ? size_s : -size_s;
        struct taken_time expected = before;
        expected.wall_s += before.precision == PRECISION_DAY ? shift_s / DAY_S * DAY_S : shift_s;

        bool ok = apply(NULL, (struct photo_edit){.shift_s = shift_s}, &v);
        CHECK(ok == date_is_in_range(&expected), "round %d", (int)round);
        refused += !ok;
        if (!ok) continue;
        CHECK(date_equal(now, &expected) && date_is_valid(now), "round %d", (int)round);
        assert_int_equal(v.photo.edited_time.known, !date_equal(now, &before));
        assert_true(apply(NULL, (struct photo_edit){.shift_s = -shift_s}, &v));
        assert_true(date_equal(now, &before));
    }
    assert_in_range(refused, 100, 2500);
}

static void test_a_month_or_a_year_is_not_shifted(UNUSED void **state) {
    struct version month = photo_taken("1987-06");
    struct version year = photo_taken("1987");
    assert_false(apply(NULL, (struct photo_edit){.shift_s = 400 * DAY_S}, &month));
    assert_false(apply(NULL, (struct photo_edit){.shift_s = 400 * DAY_S}, &year));
    assert_true(apply(NULL, (struct photo_edit){.rotate_by = 90}, &year));
}

/* The list with a one-letter label for each bit. */
static const char *labels_of(struct arena *a, size_t bits, char first) {
    const char *list = "";
    for (int bit = 0; bit < 6; bit++) {
        if (bits >> bit & 1) list = arena_printf(a, "%s%c\n", list, first + bit);
    }
    return list;
}

static size_t bits_of(const char *list) {
    size_t bits = 0;
    for (struct label label; labels_next(&list, &label);) {
        size_t bit = (size_t)1 << ((label.text[0] | ' ') - 'a');
        CHECK(!(bits & bit), "%s", label.text);
        bits |= bit;
    }
    return bits;
}

static void test_labels_match_in_any_case_and_form(UNUSED void **state) {
    struct arena a = {0};
    const char *spellings[] = {"\u00c5sa\n", "\u00e5sa\n", "A\u030asa\n", "\u00c5SA\n"};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        for (size_t j = 0; j < COUNT(spellings); j++) {
            const char *list = arena_printf(&a, "Asa\n%s", spellings[i]);
            const char *both = arena_printf(&a, "%s%s", list, spellings[j]);
            assert_string_equal(labels_without(&a, both, NULL), list);
            assert_string_equal(labels_without(&a, list, spellings[j]), "Asa\n");
        }
    }
    arena_release(&a);
}

static void test_labels_are_added_and_removed_as_in_a_set(UNUSED void **state) {
    for (uint64_t round = 0, seed = 2; round < 2000; round++) {
        struct arena a = {0};
        struct version v = photo_taken("2020");
        size_t own = random_below(&seed, 64);
        size_t added = random_below(&seed, 64);
        size_t removed = random_below(&seed, 64) & ~added;
        v.description.tags = labels_of(&a, own, 'a');
        v.photo.sidecar.people = v.description.tags;
        struct label_change change = {labels_of(&a, added, 'A'), labels_of(&a, removed, 'A')};
        assert_true(apply(&a, (struct photo_edit){.tags = change, .people = change}, &v));

        size_t expected = (own | added) & ~removed;
        assert_int_equal(bits_of(version_annotations(&v).tags), expected);
        assert_int_equal(bits_of(version_annotations(&v).people), expected);
        /* A list that stays as it was goes on following the file. */
        assert_int_equal(v.photo.edited.tags == NULL, expected == own);
        arena_release(&a);
    }
}

static void test_an_edit_replaces_only_the_fields_that_it_names(UNUSED void **state) {
    struct arena a = {0};
    struct owner_edits values = {
        .annotations =
            {"Title", "Caption", "tag\n", "Mira\n", {true, 3}, {true, 1}, true, {1, 2}, 90},
        .time = date_of_day(1987, 6, 0),
        .is_favourite = true};
    for (unsigned fields = 0; fields < 1U << EDIT_FIELD_COUNT; fields++) {
        struct version v = photo_taken("2020");
        struct photo_edit edit = {.values = values};
        for (int field = 0; field < EDIT_FIELD_COUNT; field++)
            edit.replaces[field] = fields >> field & 1;
        assert_true(apply(&a, edit, &v));

        const struct annotations *set = &v.photo.edited;
        const bool is_set[EDIT_FIELD_COUNT] = {
            set->title != NULL,        set->caption != NULL, set->tags != NULL, set->people != NULL,
            set->rating.is_set,        set->archived.is_set, set->has_place,    set->rotation != 0,
            v.photo.edited_time.known, v.photo.is_favourite};
        for (enum edit_field field = 0; field < EDIT_FIELD_COUNT; field++) {
            CHECK(is_set[field] == edit.replaces[field], "%s", edit_field_names[field]);
            assert_int_equal(photo_edit_touches(&edit, field), edit.replaces[field]);
        }
    }
    arena_release(&a);
}

static void test_only_stills_are_turned(UNUSED void **state) {
    struct version v = photo_taken("2020");
    assert_true(apply(NULL, (struct photo_edit){.rotate_by = 270}, &v));
    assert_true(apply(NULL, (struct photo_edit){.rotate_by = 180}, &v));
    assert_int_equal(version_rotation(&v), 90);

    v.picture.kind = KIND_VIDEO; /* as after a replacement of its file */
    assert_int_equal(version_rotation(&v), 0);
    assert_false(apply(NULL, (struct photo_edit){.rotate_by = 90}, &v));
    assert_true(apply(NULL, (struct photo_edit){.replaces[EDIT_TITLE] = true}, &v));
    assert_true(apply(NULL, (struct photo_edit){.replaces[EDIT_ROTATION] = true}, &v));
    assert_int_equal(v.photo.edited.rotation, 0);
}

/* EXIF defines an orientation by the sides on which the file's first row and column are shown. A
 * quarter turn moves each of them to the next side. */
static void test_orientations_turn_as_exif_defines_them(UNUSED void **state) {
    enum { TOP, RIGHT, BOTTOM, LEFT };
    static const int sides[][2] = {
        [1] = {TOP, LEFT}, [2] = {TOP, RIGHT}, [3] = {BOTTOM, RIGHT}, [4] = {BOTTOM, LEFT},
        [5] = {LEFT, TOP}, [6] = {RIGHT, TOP}, [7] = {RIGHT, BOTTOM}, [8] = {LEFT, BOTTOM}};
    for (int own = 1; own <= 8; own++) {
        for (int quarters = 0; quarters < 4; quarters++) {
            int turned = rotation_of_orientation(quarters * 90, own);
            assert_int_equal(sides[turned][0], (sides[own][0] + quarters) % 4);
            assert_int_equal(sides[turned][1], (sides[own][1] + quarters) % 4);
        }
    }
}

/* The bytes are arbitrary, since a hash comes from the sandbox. */
static void test_turning_a_placeholder_loses_nothing(UNUSED void **state) {
    size_t changed = 0;
    for (uint64_t round = 0, seed = 3; round < 5000; round++) {
        struct thumb_hash hash = {.size = (uint8_t)(1 + random_below(&seed, THUMB_HASH_MAX_BYTES))};
        for (size_t i = 0; i < sizeof hash.bytes; i++)
            hash.bytes[i] = (uint8_t)random_below(&seed, 256);
        int degrees = 90 * (1 + (int)random_below(&seed, 3));
        struct thumb_hash turned = rotation_of_thumb_hash(degrees, hash);
        struct thumb_hash back = rotation_of_thumb_hash(360 - degrees, turned);
        changed += memcmp(&turned, &hash, sizeof hash) != 0;
        assert_memory_equal(&back, &hash, sizeof hash);
    }
    assert_true(changed > 4900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_shift_gives_a_valid_date_and_can_be_reversed),
        cmocka_unit_test(test_a_month_or_a_year_is_not_shifted),
        cmocka_unit_test(test_labels_match_in_any_case_and_form),
        cmocka_unit_test(test_labels_are_added_and_removed_as_in_a_set),
        cmocka_unit_test(test_an_edit_replaces_only_the_fields_that_it_names),
        cmocka_unit_test(test_only_stills_are_turned),
        cmocka_unit_test(test_orientations_turn_as_exif_defines_them),
        cmocka_unit_test(test_turning_a_placeholder_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
