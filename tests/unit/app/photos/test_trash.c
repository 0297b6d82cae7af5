/* What the trash deletes, and when. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/trash.h"
#include "store/photos/versions.h"

#define RETENTION_MS (30 * DAY_MS)

static int64_t expire(void) {
    int64_t count = 0;
    SUCCEEDS(trash_expire(rig.db, RETENTION_MS, 100, &count, &rig.e));
    return count;
}

static void test_a_photo_is_purged_only_after_its_whole_time_in_the_trash(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version trashed = rig_add_photo(&ann, "heron.jpg");
    struct version kept = rig_add_photo(&ann, "crane.jpg");
    SUCCEEDS(trash_put(rig.db, &trashed, &rig.e));

    rig_pass_time(RETENTION_MS - 1);
    assert_int_equal(expire(), 0);
    rig_pass_time(2);
    assert_int_equal(expire(), 1);
    FAILS_WITH(ERR_NOT_FOUND, versions_find(rig.db, trashed.key, &trashed, &rig.e));
    SUCCEEDS(versions_find(rig.db, kept.key, &kept, &rig.e));
}

static void test_restoring_a_photo_stops_its_time(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    SUCCEEDS(trash_put(rig.db, &v, &rig.e));
    rig_pass_time(RETENTION_MS - 1);
    SUCCEEDS(trash_restore(rig.db, &v, &rig.e) && trash_put(rig.db, &v, &rig.e));
    rig_pass_time(RETENTION_MS - 1);
    assert_int_equal(expire(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_photo_is_purged_only_after_its_whole_time_in_the_trash),
        RIG_TEST(test_restoring_a_photo_stops_its_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
