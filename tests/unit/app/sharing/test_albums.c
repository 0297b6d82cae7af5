/* What an album's owner and its members may do. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/sharing/albums.h"

static struct user ann;
static struct user bob;
static struct album album;     /* as Ann, its owner, finds it */
static struct album bobs_view; /* as Bob finds it */

static void share_with_bob(enum album_role role) {
    ann = rig_add_user("ann");
    bob = rig_add_user("bob");
    album = (struct album){.owner_key = ann.key, .title = "Herons"};
    SUCCEEDS(album_create(rig.db, &album, &rig.e) &&
             album_set_member(rig.db, &album, "bob", role, &rig.e) &&
             albums_find(rig.db, album.id, bob.key, &bobs_view, &rig.e));
}

static const char *add_photo(const struct album *to, const struct user *owner) {
    const char *id = rig_add_photo(owner, "heron.jpg").photo.id;
    SUCCEEDS(album_add(rig.db, to, owner->key, id, &rig.e));
    return id;
}

static void test_a_member_who_may_view_changes_nothing(UNUSED void **state) {
    share_with_bob(ALBUM_VIEW);
    const char *id = rig_add_photo(&bob, "crane.jpg").photo.id;
    FAILS_WITH(ERR_DENIED, album_add(rig.db, &bobs_view, bob.key, id, &rig.e));
}

static void test_a_member_who_may_add_manages_only_their_own_photos(UNUSED void **state) {
    share_with_bob(ALBUM_ADD);
    const char *anns = add_photo(&album, &ann);
    const char *bobs = add_photo(&bobs_view, &bob);
    const struct viewer viewer = {bob.key, .sees_albums = true};
    FAILS_WITH(ERR_NOT_FOUND, album_add(rig.db, &bobs_view, bob.key, anns, &rig.e));
    FAILS_WITH(ERR_DENIED, album_remove(rig.db, &bobs_view, bob.key, anns, &rig.e));
    FAILS_WITH(ERR_DENIED, album_update(rig.db, &bobs_view, &viewer, NULL, &rig.e));
    FAILS_WITH(ERR_DENIED, album_set_member(rig.db, &bobs_view, "bob", ALBUM_VIEW, &rig.e));
    FAILS_WITH(ERR_DENIED, album_remove_member(rig.db, &bobs_view, "bob", "ann", &rig.e));
    FAILS_WITH(ERR_DENIED, album_delete(rig.db, &bobs_view, &rig.e));
    SUCCEEDS(album_remove(rig.db, &bobs_view, bob.key, bobs, &rig.e));
    assert_int_equal(rig_number("SELECT count(*) FROM album_photos"), 1);
}

static void test_a_member_leaves_with_their_photos_and_the_owner_cannot(UNUSED void **state) {
    share_with_bob(ALBUM_ADD);
    add_photo(&album, &ann);
    add_photo(&bobs_view, &bob);
    FAILS_WITH(ERR_CONFLICT, album_remove_member(rig.db, &album, "ann", "ann", &rig.e));
    FAILS_WITH(ERR_CONFLICT, album_set_member(rig.db, &album, "ann", ALBUM_VIEW, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, album_set_member(rig.db, &album, "nobody", ALBUM_VIEW, &rig.e));
    SUCCEEDS(album_remove_member(rig.db, &bobs_view, "bob", "BOB", &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, albums_find(rig.db, album.id, bob.key, &bobs_view, &rig.e));
    assert_int_equal(rig_number("SELECT count(*) FROM album_photos"), 1);
}

static void test_the_cover_is_a_photo_that_the_album_shows(UNUSED void **state) {
    share_with_bob(ALBUM_ADD);
    const struct viewer viewer = {ann.key, .sees_albums = true};
    const char *outside = rig_add_photo(&ann, "crane.jpg").photo.id;
    const char *unshared = rig_add_photo(&bob, "stork.jpg").photo.id;
    const char *shown = add_photo(&bobs_view, &bob);
    FAILS_WITH(ERR_CONFLICT, album_update(rig.db, &album, &viewer, outside, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, album_update(rig.db, &album, &viewer, unshared, &rig.e));
    SUCCEEDS(album_update(rig.db, &album, &viewer, shown, &rig.e));
    assert_true(rig_number("SELECT 1 FROM albums JOIN photos p ON p.key = cover_key"
                           " WHERE p.id = '%s'",
                           shown));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_member_who_may_view_changes_nothing),
        RIG_TEST(test_a_member_who_may_add_manages_only_their_own_photos),
        RIG_TEST(test_a_member_leaves_with_their_photos_and_the_owner_cannot),
        RIG_TEST(test_the_cover_is_a_photo_that_the_album_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
