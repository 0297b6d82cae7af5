/* The three layers of a photo's annotations, who is shown them, and the lists that they filter. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/annotations.h"
#include "app/photos/edits.h"
#include "app/photos/filters.h"
#include "app/photos/sidecars.h"
#include "store/accounts/account_removal.h"
#include "store/photos/companions.h"
#include "store/photos/versions.h"

static const struct description from_file = {.title = "File",
                                             .caption = "From the file",
                                             .tags = "Travel/Portugal/Porto\n",
                                             .people = "Zoë\n",
                                             .rating = {true, 3},
                                             .place = {41, -8}};

static struct version add_described(const struct user *owner, const char *filename) {
    struct version v = rig_add_photo(owner, filename);
    v.picture.kind = KIND_PHOTO;
    SUCCEEDS(versions_save_metadata(rig.db, &v, &from_file, &rig.e));
    return v;
}

static struct annotations shown(const struct version *v) {
    struct version found;
    SUCCEEDS(versions_find(rig.db, v->key, &found, &rig.e));
    return version_annotations(&found);
}

static void edit(struct version *v, struct annotations edited) {
    SUCCEEDS(edit_annotations(rig.db, v, &edited, &rig.e));
}

static void import(struct version *v, struct annotations annotations) {
    SUCCEEDS(sidecar_import(rig.db, v, &(struct sidecar_values){annotations, {0}}, &rig.e));
}

static size_t count_listed(const struct user *owner, struct photo_filter given) {
    struct photo_filter filter = photo_filter_default();
    filter.viewer_key = owner->key;
    filter.archived = given.archived;
    filter.search = given.search;
    filter.tag = given.tag;
    filter.person = given.person;
    filter.least_rating = given.least_rating;
    filter.kinds = given.kinds;
    int64_t keys[8];
    size_t count = 0;
    SUCCEEDS(timeline_list(rig.db, &filter, 0, keys, COUNT(keys), &count, &rig.e));
    return count;
}
#define LISTED(owner, ...) count_listed(&(owner), (struct photo_filter){__VA_ARGS__})

static void test_each_field_shows_the_highest_layer_that_sets_it(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = add_described(&ann, "heron.jpg");
    import(&v, (struct annotations){.title = "Sidecar", .tags = "bird\n", .rating = { true, 0 }});
    import(&v, (struct annotations){.tags = "heron\n"});
    edit(&v, (struct annotations){.title = "Edit", .people = "", .has_place = true});

    struct annotations all = shown(&v);
    assert_string_equal(all.title, "Edit");
    assert_string_equal(all.caption, "From the file");
    assert_string_equal(all.tags, "heron\n");
    assert_string_equal(all.people, "");
    assert_true(all.rating.is_set && all.rating.value == 0);
    assert_false(place_is_known(all.place));

    edit(&v, (struct annotations){0});
    assert_string_equal(shown(&v).title, "Sidecar");
    assert_true(shown(&v).place.latitude == 41);
}

static void test_filters_and_search_follow_what_is_shown(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = add_described(&ann, "heron.jpg");
    rig_add_photo(&ann, "plain.jpg");
    const char *tags[] = {"travel", "Travel/Portugal", "PORTO", "Travel/Portugal/Porto"};
    for (size_t i = 0; i < COUNT(tags); i++) assert_int_equal(LISTED(ann, .tag = tags[i]), 1);
    assert_int_equal(LISTED(ann, .tag = "Port") + LISTED(ann, .tag = "Zoë"), 0);
    assert_int_equal(LISTED(ann, .person = "ZOE\u0308"), 1);
    assert_int_equal(LISTED(ann, .least_rating = {true, 3}), 1);
    assert_int_equal(LISTED(ann, .least_rating = {true, 4}), 0);
    assert_int_equal(LISTED(ann, .search = "portug zoe"), 1);

    import(&v, (struct annotations){.title = "Breakwater", .tags = "bird\n"});
    assert_int_equal(LISTED(ann, .search = "breakwater", .tag = "bird"), 1);
    assert_int_equal(LISTED(ann, .tag = "Travel"), 0);
}

static void test_an_archived_photo_leaves_only_the_timeline(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = add_described(&ann, "heron.jpg");
    import(&v, (struct annotations){.archived = { true, true }});
    assert_int_equal(LISTED(ann, 0) + LISTED(ann, .kinds = 1U << KIND_PHOTO), 0);
    assert_int_equal(rig_number("SELECT sum(photos) FROM month_counts"), 0);
    assert_int_equal(LISTED(ann, .archived = CHOICE_ONLY), 1);
    assert_int_equal(LISTED(ann, .search = "heron") + LISTED(ann, .tag = "Travel"), 2);
    assert_int_equal(LISTED(ann, .search = "heron", .archived = CHOICE_NONE), 0);

    edit(&v, (struct annotations){.archived = {true, false}});
    assert_int_equal(LISTED(ann, 0) + LISTED(ann, .kinds = 1U << KIND_PHOTO), 2);
    assert_int_equal(rig_number("SELECT sum(photos) FROM month_counts"), 1);
    assert_int_equal(LISTED(ann, .archived = CHOICE_ONLY), 0);
}

static void test_a_link_shows_no_labels_and_a_place_only_if_it_allows_that(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = add_described(&ann, "heron.jpg");
    import(&v, (struct annotations){.has_place = true, .place = { 1, 2 }});
    edit(&v, (struct annotations){.title = "Edit", .has_place = true, .place = {3, 4}});
    struct share link = {.owner_key = ann.key, .allows_view = true};
    struct viewer visitor = {.link = &link};
    struct annotations seen = annotations_shown_to(&visitor, &v);
    assert_string_equal(seen.title, "Edit");
    assert_false(seen.tags || seen.people || seen.rating.is_set || place_is_known(seen.place));

    link.allows_location = true;
    assert_true(annotations_shown_to(&visitor, &v).place.latitude == 3);
    link.allows_view = false;
    assert_string_equal(annotations_shown_to(&visitor, &v).title, "File");
}

static void test_no_edit_is_lost_by_stacking_or_by_a_handover(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct user bob = rig_add_user("bob");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    struct version other = rig_add_photo(&bob, "heron.jpg");
    rig_number("UPDATE versions SET sha256 = '%s'", v.sha256);
    int64_t duplicate_key = 0;
    SUCCEEDS(removal_find_duplicate(rig.db, v.photo.key, bob.key, &duplicate_key, &rig.e));

    const struct annotations edits[] = {{.title = "t"},
                                        {.tags = ""},
                                        {.people = "p\n"},
                                        {.rating = {true, 0}},
                                        {.archived = {true, true}},
                                        {.has_place = true}};
    for (size_t i = 0; i < COUNT(edits); i++) {
        bool is_in_use = false;
        edit(&v, edits[i]);
        SUCCEEDS(companions_is_in_use(rig.db, v.photo.key, other.photo.key, &is_in_use, &rig.e));
        assert_true(is_in_use);
        FAILS_WITH(ERR_NOT_FOUND,
                   removal_find_duplicate(rig.db, v.photo.key, bob.key, &duplicate_key, &rig.e));
    }
    edit(&v, (struct annotations){0});
    import(&v, (struct annotations){.caption = "Imported"});
    FAILS_WITH(ERR_NOT_FOUND,
               removal_find_duplicate(rig.db, v.photo.key, bob.key, &duplicate_key, &rig.e));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_each_field_shows_the_highest_layer_that_sets_it),
        RIG_TEST(test_filters_and_search_follow_what_is_shown),
        RIG_TEST(test_an_archived_photo_leaves_only_the_timeline),
        RIG_TEST(test_a_link_shows_no_labels_and_a_place_only_if_it_allows_that),
        RIG_TEST(test_no_edit_is_lost_by_stacking_or_by_a_handover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
