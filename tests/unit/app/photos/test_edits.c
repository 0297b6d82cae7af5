/* What an owner's edits and batch actions change, and what they leave alone. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/actions.h"
#include "app/photos/edits.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

static struct version stored(const struct version *v) {
    struct version found;
    SUCCEEDS(versions_find(rig.db, v->key, &found, &rig.e));
    return found;
}

static int64_t count_edits(void) {
    return rig_number("SELECT count(*) FROM history WHERE what = 'edited'");
}

static bool apply(const struct user *user, const struct version *v, enum photo_action action) {
    return photo_apply_action(rig.db, &(struct viewer){.user_key = user->key}, v->photo.id, action,
                              &rig.e);
}

static void test_metadata_and_edits_are_stored_side_by_side(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    assert_int_equal(rig_number("SELECT coalesce(camera, iso, latitude) IS NULL FROM versions"), 1);

    static const struct description from_file = {.exposure = {0.004, 2.8, 200, 35},
                                                 .place = {0, -70.25},
                                                 .camera = "Leica",
                                                 .lens = "Summicron",
                                                 .caption = "From the file"};
    SUCCEEDS(versions_save_metadata(rig.db, &v, &from_file, &rig.e));
    SUCCEEDS(edit_caption(rig.db, &v, "From Ann", &rig.e));
    assert_int_equal(rig_number("SELECT latitude NOT NULL FROM versions"), 1); /* on the equator */

    struct version found = {0};
    SUCCEEDS(versions_find(rig.db, v.key, &found, &rig.e));
    assert_memory_equal(&found.description.exposure, &from_file.exposure,
                        sizeof from_file.exposure);
    assert_memory_equal(&found.description.place, &from_file.place, sizeof from_file.place);
    assert_string_equal(found.description.camera, from_file.camera);
    assert_string_equal(found.description.caption, from_file.caption);
    assert_string_equal(found.description.lens ? found.description.lens : "", from_file.lens);
    assert_string_equal(found.photo.edited.caption, "From Ann");

    SUCCEEDS(edit_caption(rig.db, &v, NULL, &rig.e));
    assert_null(stored(&v).photo.edited.caption);
}

static void test_an_edited_date_sorts_the_photo_until_it_is_removed(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    int64_t uploaded_ms = v.photo.sort_ms;
    struct taken_time epoch = {.known = true, .has_offset = true}; /* zeros that are not NULLs */
    SUCCEEDS(edit_time(rig.db, &v, epoch, &rig.e));
    struct photo photo = stored(&v).photo;
    assert_true(photo.edited_time.known && photo.edited_time.has_offset);
    assert_int_equal(photo.sort_ms, 0);

    SUCCEEDS(edit_time(rig.db, &v, (struct taken_time){0}, &rig.e));
    assert_int_equal(stored(&v).photo.sort_ms, uploaded_ms);
}

static void test_history_has_each_change_once_and_no_values(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    for (int i = 0; i < 2; i++) SUCCEEDS(edit_caption(rig.db, &v, "Secret", &rig.e));
    SUCCEEDS(edit_favourite(rig.db, &v, false, &rig.e));
    assert_int_equal(count_edits(), 1);
    assert_int_equal(rig_number("SELECT count(*) FROM history WHERE instr(detail, 'Secret')"), 0);
}

static void test_favouring_a_guests_copy_marks_the_photo_above_it(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version parent = rig_add_photo(&ann, "heron.jpg");
    struct version copy = rig_add_photo(&ann, "copy.jpg");
    SUCCEEDS(photos_stack(rig.db, &copy.photo, parent.photo.key, ROLE_COPY, &rig.e));
    SUCCEEDS(apply(&ann, &copy, ACTION_FAVOURITE));
    assert_true(stored(&parent).photo.is_favourite);
}

static void test_a_purge_needs_the_owner_the_trash_and_no_hold(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct user bob = rig_add_user("bob");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    FAILS_WITH(ERR_NOT_FOUND, apply(&bob, &v, ACTION_PURGE));
    FAILS_WITH(ERR_NOT_FOUND, apply(&ann, &v, ACTION_PURGE_IF_TRASHED));
    SUCCEEDS(edit_hold(rig.db, &v, true, NULL, &rig.e) && apply(&ann, &v, ACTION_TRASH));
    FAILS_WITH(ERR_HELD, apply(&ann, &v, ACTION_PURGE_IF_TRASHED));
    SUCCEEDS(edit_hold(rig.db, &v, false, NULL, &rig.e) &&
             apply(&ann, &v, ACTION_PURGE_IF_TRASHED));
    assert_int_equal(rig_number("SELECT count(*) FROM photos"), 0);
}

static void
test_a_retry_is_refused_for_a_ready_photo_but_not_for_a_waiting_one(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct photo_view ready = {.current = rig_add_photo(&ann, "heron.jpg")};
    struct photo_view waiting = {.current = rig_add_upload(&ann, "crane.jpg")};
    FAILS_WITH(ERR_CONFLICT, photo_retry(rig.db, &ready, &rig.e));
    SUCCEEDS(photo_retry(rig.db, &waiting, &rig.e));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_metadata_and_edits_are_stored_side_by_side),
        RIG_TEST(test_an_edited_date_sorts_the_photo_until_it_is_removed),
        RIG_TEST(test_history_has_each_change_once_and_no_values),
        RIG_TEST(test_favouring_a_guests_copy_marks_the_photo_above_it),
        RIG_TEST(test_a_purge_needs_the_owner_the_trash_and_no_hold),
        RIG_TEST(test_a_retry_is_refused_for_a_ready_photo_but_not_for_a_waiting_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
