/* When a file is stacked under a picture as its companion, and when it keeps its own tile. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/companions.h"
#include "app/photos/edits.h"
#include "app/photos/pair_recheck.h"
#include "app/photos/trash.h"
#include "store/ingest/paths.h"
#include "store/photos/versions.h"

static struct user ann;

/* A rendered file of that type that came by WebDAV. It has not been paired yet. */
static struct version add_file(const char *name, const char *type, const char *content_id) {
    struct version v = rig_add_photo(&ann, name);
    TEXT_COPY(v.picture.content_type, type);
    TEXT_COPY(v.picture.content_id, content_id);
    struct path_entry entry = {.path = {ann.key, SOURCE_DAV, "camera/", name},
                               .sha256 = v.sha256,
                               .photo_id = v.photo.id,
                               .is_origin = true};
    SUCCEEDS(versions_save(rig.db, &v, v.status, &rig.e) && paths_save(rig.db, &entry, &rig.e));
    return v;
}

static struct version add_picture(void) {
    ann = rig_add_user("ann");
    return add_file("IMG_1.jpg", "image/jpeg", "AA-01");
}

/* Pairs the file's group, reads the file again, and gives the key of the photo above it, or 0. */
static int64_t pair(struct version *v) {
    SUCCEEDS(companions_pair_photo(rig.db, v, &rig.e) && versions_find(rig.db, v->key, v, &rig.e));
    return v->photo.parent_key;
}

static void test_a_live_photos_video_is_stacked_and_purged_with_it(UNUSED void **state) {
    struct version picture = add_picture();
    struct version video = add_file("IMG_1.MOV", "video/quicktime", "AA-01");
    assert_int_equal(pair(&video), picture.photo.key);
    SUCCEEDS(trash_purge(rig.db, &picture, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, versions_find(rig.db, video.key, &video, &rig.e));
}

static void test_a_shared_name_is_not_enough(UNUSED void **state) {
    add_picture();
    struct version video = add_file("IMG_1.MOV", "video/quicktime", "BB-02");
    assert_int_equal(pair(&video), 0);
}

static void test_a_video_does_not_follow_a_picture_into_the_trash(UNUSED void **state) {
    struct version picture = add_picture();
    SUCCEEDS(trash_put(rig.db, &picture, &rig.e));
    struct version video = add_file("IMG_1.MOV", "video/quicktime", "AA-01");
    assert_int_equal(pair(&video), 0);
    assert_int_equal(video.photo.deleted_ms, 0);
}

static void test_an_edit_gives_a_companion_its_own_tile(UNUSED void **state) {
    struct version picture = add_picture();
    struct version video = add_file("IMG_1.MOV", "video/quicktime", "AA-01");
    assert_int_equal(pair(&video), picture.photo.key);
    SUCCEEDS(edit_caption(rig.db, &video, "Take-off", &rig.e));
    assert_int_equal(pair(&video), 0);
}

static void test_a_detached_companion_is_never_paired_again(UNUSED void **state) {
    struct version picture = add_picture();
    struct version video = add_file("IMG_1.MOV", "video/quicktime", "AA-01");
    assert_int_equal(pair(&video), picture.photo.key);
    for (int i = 0; i < 2; i++) SUCCEEDS(companion_detach(rig.db, &video, &rig.e));
    assert_int_equal(pair(&video), 0);
    FAILS_WITH(ERR_CONFLICT, companion_detach(rig.db, &picture, &rig.e));
}

static void test_an_identifier_pairs_any_names_within_one_account(UNUSED void **state) {
    struct version picture = add_picture();
    struct version video = add_file("clip.mov", "video/quicktime", "AA-01");
    assert_int_equal(pair(&video), picture.photo.key);
    struct version second = add_file("another clip.mov", "video/quicktime", "AA-01");
    assert_int_equal(pair(&second), 0);

    add_file("IMG_2.jpg", "image/jpeg", "BB-02");
    ann = rig_add_user("bob");
    struct version foreign = add_file("IMG_2.mov", "video/quicktime", "BB-02");
    assert_int_equal(pair(&foreign), 0);
}

static void test_an_edited_live_photo_gets_its_own_video(UNUSED void **state) {
    struct version picture = add_picture();
    struct version edited_video = add_file("IMG_E1.MOV", "video/quicktime", "AA-01");
    pair(&edited_video);
    struct version video = add_file("IMG_1.MOV", "video/quicktime", "AA-01");
    struct version edited = add_file("IMG_E1.jpg", "image/jpeg", "AA-01");
    pair(&edited);
    assert_int_equal(pair(&video), picture.photo.key);
    assert_int_equal(pair(&edited_video), edited.photo.key);
}

static void test_the_backlog_pairs_all_but_what_is_in_use(UNUSED void **state) {
    ann = rig_add_user("ann");
    struct version picture = add_file("PXL_1.MP.jpg", "image/jpeg", "");
    struct version raw = add_file("PXL_1.dng", "image/x-adobe-dng", "");
    add_file("PXL_2.MP.jpg", "image/jpeg", "");
    struct version edited = add_file("PXL_2.dng", "image/x-adobe-dng", "");
    SUCCEEDS(edit_caption(rig.db, &edited, "Take-off", &rig.e));
    rig_number("UPDATE paths SET stem = name RETURNING 1");
    rig_number("INSERT INTO pairing_backlog SELECT key FROM photos RETURNING 1");

    bool has_more = false;
    bool is_waiting = false;
    SUCCEEDS(pairs_recheck(rig.db, &has_more, &is_waiting, &rig.e));
    assert_int_equal(rig_number("SELECT count(*) FROM pairing_backlog"), 0);
    assert_int_equal(rig_number("SELECT sum(key) FROM photos WHERE parent_key"), raw.photo.key);
    assert_int_equal(rig_number("SELECT sum(parent_key) FROM photos"), picture.photo.key);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_live_photos_video_is_stacked_and_purged_with_it),
        RIG_TEST(test_a_shared_name_is_not_enough),
        RIG_TEST(test_a_video_does_not_follow_a_picture_into_the_trash),
        RIG_TEST(test_an_edit_gives_a_companion_its_own_tile),
        RIG_TEST(test_a_detached_companion_is_never_paired_again),
        RIG_TEST(test_an_identifier_pairs_any_names_within_one_account),
        RIG_TEST(test_an_edited_live_photo_gets_its_own_video),
        RIG_TEST(test_the_backlog_pairs_all_but_what_is_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
