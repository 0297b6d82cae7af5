/* Changes to accounts, tokens and issues, and which notifications are delivered. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/accounts/accounts.h"
#include "app/accounts/issues.h"
#include "app/accounts/notifications.h"
#include "app/accounts/sign_in.h"
#include "store/photos/photos.h"

static struct user add_admin(const char *name) {
    struct user user = {.name = name, .is_admin = true, .quota_bytes = NO_QUOTA};
    SUCCEEDS(account_add(rig.db, &user, &rig.e));
    return user;
}

static void test_neither_the_last_admin_nor_the_actor_can_be_locked_out(UNUSED void **state) {
    struct user ann = add_admin("ann");
    struct user demoted = ann;
    struct user disabled = ann;
    demoted.is_admin = false;
    disabled.is_disabled = true;
    FAILS_WITH(ERR_CONFLICT, account_change(rig.db, &ann, &demoted, 0, NULL, &rig.e));

    struct user bob = add_admin("bob");
    FAILS_WITH(ERR_CONFLICT, account_change(rig.db, &ann, &demoted, ann.key, NULL, &rig.e));
    FAILS_WITH(ERR_CONFLICT, account_change(rig.db, &ann, &disabled, ann.key, NULL, &rig.e));
    SUCCEEDS(account_change(rig.db, &ann, &demoted, bob.key, NULL, &rig.e));
    assert_int_equal(rig_number("SELECT count(*) FROM audit WHERE action != 'user.add'"), 1);
}

static void test_a_token_needs_the_right_to_its_scope_and_an_enabled_account(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    unsigned member = permissions_of_session(&ann);
    unsigned admin = permissions_of_command_line();
    struct token token = {.name = "", .scope = SCOPE_ADMIN};
    const char *secret = NULL;
    FAILS_WITH(ERR_DENIED, account_add_token(rig.db, &ann, admin, &token, &secret, &rig.e));
    token.scope = SCOPE_METRICS;
    FAILS_WITH(ERR_DENIED, account_add_token(rig.db, &ann, member, &token, &secret, &rig.e));
    SUCCEEDS(account_add_token(rig.db, &ann, admin, &token, &secret, &rig.e));

    struct user found;
    SUCCEEDS(token_find_user(rig.db, &token, &found, &rig.e));
    found.is_disabled = true;
    SUCCEEDS(account_change(rig.db, &ann, &found, 0, NULL, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, token_find_user(rig.db, &token, &found, &rig.e));
}

static void test_closing_an_issue_twice_is_audited_once(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct issue issue = {.title = "Slow", .description = "It is slow."};
    SUCCEEDS(issue_report(rig.db, &ann, &issue, &rig.e) &&
             issue_set_status(rig.db, issue.id, ann.key, "closed", &rig.e) &&
             issue_set_status(rig.db, issue.id, ann.key, "closed", &rig.e));
    assert_int_equal(rig_number("SELECT count(*) FROM audit WHERE action = 'issue.close'"), 1);
}

/* Returns whether the failure of `v` was stored as a notification. It must not count as a repeat.
 */
static bool is_told(const struct version *v, const char *reason, const char *event_id) {
    const struct notification n = {event_id, v->photo.owner_id, "upload_failed", "Upload failed.",
                                   .photo_id = v->photo.id};
    bool is_repeat = true;
    rig_number("UPDATE versions SET reason = '%s' WHERE key = %lld", reason, (long long)v->key);
    SUCCEEDS(notification_deliver(rig.db, &n, &is_repeat, &rig.e));
    assert_false(is_repeat);
    return rig_number("SELECT count(*) FROM notifications WHERE event_id = '%s'", event_id);
}

static void test_nobody_is_told_that_a_companion_has_no_thumbnails(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version picture = rig_add_photo(&ann, "heron.jpg");
    struct version raw = rig_add_upload(&ann, "heron.cr2");
    assert_true(is_told(&raw, "unsupported_format", "alone"));
    SUCCEEDS(photos_stack(rig.db, &raw.photo, picture.photo.key, ROLE_COMPANION, &rig.e));
    assert_false(is_told(&raw, "unsupported_format", "paired"));
    assert_true(is_told(&raw, "payload_missing", "lost"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_neither_the_last_admin_nor_the_actor_can_be_locked_out),
        RIG_TEST(test_a_token_needs_the_right_to_its_scope_and_an_enabled_account),
        RIG_TEST(test_closing_an_issue_twice_is_audited_once),
        RIG_TEST(test_nobody_is_told_that_a_companion_has_no_thumbnails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
