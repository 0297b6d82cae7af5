/* Passwords, sessions and the first account. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/accounts/accounts.h"
#include "app/accounts/passwords.h"
#include "app/accounts/sign_in.h"
#include "store/accounts/users.h"

static struct limiter *limiter;
static int64_t retry_after_ms;

static struct throttle throttle_of(const char *address) {
    if (!limiter) limiter = limiter_open(1024);
    return (struct throttle){limiter, &rig.arena, address, .retry_after_ms = &retry_after_ms};
}

static struct user add_user(const char *name, const char *password) {
    struct user user = {.name = name, .quota_bytes = NO_QUOTA};
    SUCCEEDS(password_hash(&rig.arena, password, &user.password_hash, &rig.e) &&
             account_add(rig.db, &user, &rig.e));
    return user;
}

static bool check_password(struct sign_in *s, const char *name, const char *password) {
    *s = (struct sign_in){throttle_of("192.0.2.1"), .password = password};
    return sign_in_begin(rig.db, s, name, &rig.e) && sign_in_verify(s, &rig.e);
}

static const char *open_session(const struct user *user, const char *replaced_hash) {
    struct session session = {0};
    struct session_request request = {.replaced_hash = replaced_hash};
    SUCCEEDS(session_open(rig.db, user, &request, &session, &rig.e));
    return session.hash;
}

static bool is_open(const char *hash) {
    struct user user;
    return session_find_user(rig.db, hash, &user, &rig.e);
}

static void test_a_wrong_password_and_an_unknown_name_fail_alike(UNUSED void **state) {
    struct sign_in s;
    add_user("ann", "caf\u00e9 au lait");
    FAILS_WITH(ERR_UNAUTHENTICATED, check_password(&s, "ann", "wrong"));
    struct err first = rig.e;
    FAILS_WITH(ERR_UNAUTHENTICATED, check_password(&s, "nobody", "caf\u00e9 au lait"));
    assert_string_equal(rig.e.text, first.text);
    SUCCEEDS(check_password(&s, "ANN", "cafe\u0301 au lait") && sign_in_finish(rig.db, &s, &rig.e));
}

static void test_a_sign_in_fails_if_the_account_changes_during_it(UNUSED void **state) {
    struct sign_in s;
    struct session session = {0};
    add_user("bob", "old password");
    SUCCEEDS(check_password(&s, "bob", "old password"));

    rig_number("UPDATE users SET is_disabled = true");
    FAILS_WITH(ERR_UNAUTHENTICATED,
               sign_in_finish(rig.db, &s, &rig.e) &&
                   session_open(rig.db, &s.user, &(struct session_request){0}, &session, &rig.e));
    rig_number("UPDATE users SET is_disabled = false, password_hash = 'another'");
    FAILS_WITH(ERR_UNAUTHENTICATED, sign_in_finish(rig.db, &s, &rig.e));
    rig_number("DELETE FROM users");
    FAILS_WITH(ERR_UNAUTHENTICATED, sign_in_finish(rig.db, &s, &rig.e));
}

static void test_failed_tries_hold_up_only_their_own_address(UNUSED void **state) {
    struct throttle mistyper = throttle_of("192.0.2.2");
    struct throttle other = throttle_of("192.0.2.3");
    for (int right = 0; right < 20; right++) {
        SUCCEEDS(throttle_account(&mistyper, "cat", &rig.e));
        throttle_give_back(&mistyper);
    }
    for (int wrong = 0; wrong < 8; wrong++) SUCCEEDS(throttle_account(&mistyper, "cat", &rig.e));
    FAILS_WITH(ERR_THROTTLED, throttle_account(&mistyper, "Cat", &rig.e));
    assert_true(retry_after_ms > 0);
    SUCCEEDS(throttle_account(&other, "cat", &rig.e));
}

static void test_a_session_ends_when_it_is_replaced_or_its_time_is_up(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    const char *first = open_session(&ann, NULL);
    const char *second = open_session(&ann, first);
    assert_false(is_open(first));
    rig_pass_time(SESSION_LIFETIME_MS - 1);
    assert_true(is_open(second));
    rig_pass_time(1);
    assert_false(is_open(second));
}

static void test_one_session_too_many_ends_the_oldest(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    const char *oldest = open_session(&ann, NULL);
    rig_pass_time(1);
    for (int i = 1; i < 1000; i++) open_session(&ann, NULL);
    assert_true(is_open(oldest));
    open_session(&ann, NULL);
    assert_false(is_open(oldest));
    assert_int_equal(rig_number("SELECT count(*) FROM sessions"), 1000);
}

static void test_a_new_password_takes_the_old_one_and_ends_other_sessions(UNUSED void **state) {
    struct user dan = add_user("dan", "old password");
    const char *here = open_session(&dan, NULL);
    const char *elsewhere = open_session(&dan, NULL);
    struct password_change change = {throttle_of("192.0.2.1"), "wrong", .wanted = "short"};
    FAILS_WITH(ERR_INVALID, password_change_begin(&change, &dan, &rig.e));
    change.wanted = "new password";
    SUCCEEDS(password_change_begin(&change, &dan, &rig.e));
    FAILS_WITH(ERR_DENIED, password_change_verify(&rig.arena, &change, &dan, &rig.e));
    change.current = "old password";
    SUCCEEDS(password_change_verify(&rig.arena, &change, &dan, &rig.e) &&
             password_change_finish(rig.db, &change, &dan, here, &rig.e));

    struct sign_in s;
    SUCCEEDS(check_password(&s, "dan", "new password"));
    assert_true(is_open(here));
    assert_false(is_open(elsewhere));
}

static void test_the_setup_secret_makes_one_admin(UNUSED void **state) {
    struct user ann = {.name = "ann"};
    struct user bob = {.name = "bob"};
    FAILS_WITH(ERR_DENIED, setup_add_admin(rig.db, "wrong", "secret", &ann, &rig.e));
    FAILS_WITH(ERR_DENIED, setup_add_admin(rig.db, NULL, NULL, &ann, &rig.e));
    SUCCEEDS(setup_add_admin(rig.db, "secret", "secret", &ann, &rig.e));
    FAILS_WITH(ERR_DENIED, setup_add_admin(rig.db, "secret", "secret", &bob, &rig.e));
    assert_int_equal(rig_number("SELECT count(*) FROM users WHERE is_admin"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_wrong_password_and_an_unknown_name_fail_alike),
        RIG_TEST(test_a_sign_in_fails_if_the_account_changes_during_it),
        RIG_TEST(test_failed_tries_hold_up_only_their_own_address),
        RIG_TEST(test_a_session_ends_when_it_is_replaced_or_its_time_is_up),
        RIG_TEST(test_one_session_too_many_ends_the_oldest),
        RIG_TEST(test_a_new_password_takes_the_old_one_and_ends_other_sessions),
        RIG_TEST(test_the_setup_secret_makes_one_admin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
