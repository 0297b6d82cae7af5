/* What an import does to a photo that an earlier release has imported. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/ingest/import_details.h"
#include "app/photos/edits.h"
#include "store/ingest/imports.h"

/* A photo whose caption was imported as an edit, and is now `caption`. */
static struct version add_imported(const char *caption) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "a.jpg");
    bool is_new = false;
    SUCCEEDS(imports_mark(rig.db, v.photo.key, "caption", &is_new, &rig.e) &&
             edit_caption(rig.db, &v, caption, &rig.e));
    return v;
}

/* Imports the caption with a person, and gives the caption that the photo then shows. */
static const char *import(struct version *v, const char *caption) {
    const struct import_album albums[] = {{0}};
    struct import_details details = {{.annotations = {.caption = caption, .people = "Mira\n"}},
                                     .albums = albums};
    SUCCEEDS(import_details_apply(rig.db, v, &details, &rig.e));
    assert_string_equal(version_annotations(v).people, "Mira\n");
    return version_annotations(v).caption;
}

static void test_an_imported_caption_follows_its_sidecar_from_now_on(UNUSED void **state) {
    struct version v = add_imported("Kites");
    assert_string_equal(import(&v, "Kites"), "Kites");
    assert_string_equal(import(&v, "Dunes"), "Dunes");
}

static void test_a_caption_that_the_owner_changed_stays(UNUSED void **state) {
    struct version v = add_imported("Mine");
    assert_string_equal(import(&v, "Kites"), "Mine");
}

static void test_a_caption_that_the_owner_removed_does_not_come_back(UNUSED void **state) {
    struct version v = add_imported(NULL);
    assert_null(import(&v, "Kites"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_an_imported_caption_follows_its_sidecar_from_now_on),
        RIG_TEST(test_a_caption_that_the_owner_changed_stays),
        RIG_TEST(test_a_caption_that_the_owner_removed_does_not_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
