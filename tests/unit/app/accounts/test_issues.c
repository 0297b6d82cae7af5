/* An issue takes a bounded number of replies, and they do not flood its reporter. */
/* Runs on: sanitizers, disk. */
#include "../rig.h"

#include "app/accounts/issues.h"

static void test_replies_are_bounded_and_share_one_notification(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct issue issue = {.title = "Too dark", .description = "Very."};
    SUCCEEDS(issue_report(rig.db, &ann, &issue, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, issue_reply(rig.db, "unknown", "Hello.", &rig.e));

    for (int i = 0; i < 100; i++) SUCCEEDS(issue_reply(rig.db, issue.id, "Hello.", &rig.e));
    FAILS_WITH(ERR_CONFLICT, issue_reply(rig.db, issue.id, "Hello.", &rig.e));
    assert_int_equal(rig_number("SELECT count(*) FROM issue_replies"), 100);
    assert_int_equal(rig_number("SELECT count(*) FROM notifications WHERE audience = '%s'", ann.id),
                     1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_replies_are_bounded_and_share_one_notification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
