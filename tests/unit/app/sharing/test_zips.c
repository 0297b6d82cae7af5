/* Which files go into a zip, when it is selected and when it is sent. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/sharing/albums.h"
#include "app/sharing/zips.h"
#include "store/photos/photos.h"

static bool select_two(const struct viewer *viewer, const struct version *first,
                       const struct version *second, struct zip_selection *selection) {
    json_t *ids = json_pack("[ss]", first->photo.id, second->photo.id);
    bool ok = zip_select(rig.db, viewer, ids, NULL, selection, &rig.e);
    json_decref(ids);
    return ok;
}

/* The names of the files that would be sent, with "-" for each photo that is left out. */
static const char *files_of(const struct viewer *viewer, const struct zip *zip) {
    const char *names = "";
    for (struct zip_cursor cursor = {.zip = *zip}; zip_has_more(&cursor);) {
        struct version v;
        bool is_visible = zip_next_file(rig.db, viewer, &cursor, &v, &rig.e);
        assert_true(allow_missing(is_visible, &rig.e));
        if (!is_visible) names = arena_printf(&rig.arena, "%s- ", names);
        if (v.key) names = arena_printf(&rig.arena, "%s%s ", names, v.filename);
    }
    return names;
}

static void test_a_zip_has_each_photo_once_and_none_that_is_hidden(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct user bob = rig_add_user("bob");
    const struct viewer viewer = {ann.key, .sees_albums = true};
    struct version heron = rig_add_photo(&ann, "heron.jpg");
    struct version crane = rig_add_photo(&ann, "crane.jpg");
    struct version bobs = rig_add_photo(&bob, "stork.jpg");
    struct zip_selection selection;
    struct zip zip = {.holder = ann.id};
    FAILS_WITH(ERR_NOT_FOUND, select_two(&viewer, &bobs, &bobs, &selection) &&
                                  zip_create(rig.db, &zip, &selection, &rig.e));
    SUCCEEDS(select_two(&viewer, &crane, &bobs, &selection) &&
             zip_create(rig.db, &zip, &selection, &rig.e));
    SUCCEEDS(select_two(&viewer, &crane, &heron, &selection) &&
             zip_extend(rig.db, &zip, &selection, &rig.e) && zips_find(rig.db, &zip, &rig.e));
    assert_string_equal(files_of(&viewer, &zip), "heron.jpg crane.jpg ");
    assert_int_equal(zip.size_bytes, heron.size_bytes + crane.size_bytes);
}

static void test_only_the_owner_gets_companions_and_access_is_checked_again(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct user bob = rig_add_user("bob");
    const struct viewer owner = {ann.key, .sees_albums = true};
    const struct viewer member = {bob.key, .sees_albums = true};
    struct version heron = rig_add_photo(&ann, "heron.jpg");
    struct version video = rig_add_photo(&ann, "heron.mov");
    struct album album = {.owner_key = ann.key, .title = "Herons"};
    SUCCEEDS(photos_stack(rig.db, &video.photo, heron.photo.key, ROLE_COMPANION, &rig.e) &&
             album_create(rig.db, &album, &rig.e) &&
             album_add(rig.db, &album, ann.key, heron.photo.id, &rig.e) &&
             album_set_member(rig.db, &album, "bob", ALBUM_VIEW, &rig.e));

    struct zip_selection selection;
    SUCCEEDS(select_two(&owner, &video, &heron, &selection));
    assert_string_equal(files_of(&owner, &selection.zip), "heron.jpg heron.mov ");

    SUCCEEDS(zip_select(rig.db, &member, NULL, album.id, &selection, &rig.e));
    assert_string_equal(selection.zip.title, "Herons");
    assert_string_equal(files_of(&member, &selection.zip), "heron.jpg ");
    SUCCEEDS(album_remove_member(rig.db, &album, "ann", "bob", &rig.e));
    assert_string_equal(files_of(&member, &selection.zip), "- ");
}

static void test_a_link_without_downloads_gives_no_zip(UNUSED void **state) {
    const struct share link = {.allows_view = true};
    struct zip_selection selection;
    FAILS_WITH(ERR_DENIED,
               zip_select(rig.db, &(struct viewer){.link = &link}, NULL, NULL, &selection, &rig.e));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_zip_has_each_photo_once_and_none_that_is_hidden),
        RIG_TEST(test_only_the_owner_gets_companions_and_access_is_checked_again),
        RIG_TEST(test_a_link_without_downloads_gives_no_zip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
