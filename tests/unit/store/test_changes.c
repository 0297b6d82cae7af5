/* How notes of changes become events. tests/e2e/pipeline/changes.test.js checks who hears them. */
/* Runs on: sanitizers. */
#include "rig.h"
#include "store/db/query.h"
#include "store/queue/changes.h"

enum { MOST_LISTED = 1000 };

#define PHOTO_EVENTS " FROM outbox WHERE type = 'PhotoChanged'"

static int64_t photo_count;

static bool add_photos(struct db *db, struct err *e) {
    struct version v;
    bool ok = add_owner(db, "ann", e);
    for (int i = 0; ok && i < photo_count; i++) ok = add_upload(db, 1, &v, e);
    return ok;
}

static bool edit_each_twice(struct db *db, struct err *e) {
    static const struct cause request = {"user", "ann", "ann", "hers", "hers"};
    db_act_for(db, db_arena(db), &request);
    bool ok = true;
    for (int64_t i = 0; ok && i < 2 * photo_count; i++) ok = changes_note_photo(db, 1 + i / 2, e);
    return ok;
}

static void test_a_batch_lists_its_photos_up_to_a_limit(UNUSED void **state) {
    photo_count = MOST_LISTED + 1;
    rig_write(add_photos);
    rig_write(edit_each_twice);
    assert_int_equal(rig_number("SELECT payload -> 'photoIds' = 'null'" PHOTO_EVENTS), true);

    photo_count = MOST_LISTED;
    rig_write(edit_each_twice);
    assert_int_equal(rig_number("SELECT count(*)" PHOTO_EVENTS), 2);
    assert_int_equal(
        rig_number("SELECT max(json_array_length(payload, '$.photoIds'))" PHOTO_EVENTS),
        MOST_LISTED);
    assert_int_equal(rig_number("SELECT count(*) FROM change_notes"), 0);
}

static bool change_in_background(struct db *db, struct err *e) {
    return changes_note_photo(db, 1, e);
}

static void test_a_request_does_not_wait_behind_background_work(UNUSED void **state) {
    photo_count = 1;
    rig_write(add_photos);
    rig_write(change_in_background);
    assert_int_equal(rig_number("SELECT count(*)" PHOTO_EVENTS), 0);
    rig_write(edit_each_twice);
    assert_int_equal(rig_number("SELECT count(*)" PHOTO_EVENTS " AND correlation_id = 'hers'"), 1);
}

/* The runner's tick is such a step. */
static bool outdate_sidecars_for_nobody(struct db *db, struct err *e) {
    static const struct cause nobody;
    db_act_for(db, db_arena(db), &nobody);
    return RUN(db, e, "INSERT INTO imported_sidecars (photo_key, title) VALUES (1, 'Heron')") &&
           RUN(db, e, "INSERT OR IGNORE INTO sidecars_stale VALUES (1)");
}

static void test_the_end_of_a_batch_notes_changes_under_its_own_cause(UNUSED void **state) {
    photo_count = 1;
    rig_write(add_photos);
    rig_write(outdate_sidecars_for_nobody);
    assert_int_equal(rig_number("SELECT count(*) FROM change_notes"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_batch_lists_its_photos_up_to_a_limit),
        RIG_TEST(test_a_request_does_not_wait_behind_background_work),
        RIG_TEST(test_the_end_of_a_batch_notes_changes_under_its_own_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
