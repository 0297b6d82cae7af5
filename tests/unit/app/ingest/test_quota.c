/* What counts against an account's quota and a link's budget, and what may be reserved. */
/* Runs on: sanitizers. */
#include "app/ingest/quota.h"
#include "uploads.h"

static bool fits(struct version v) {
    return quota_check(rig.db, &v, &rig.e);
}

static struct version reserve(struct version v) {
    SUCCEEDS(upload_reserve(rig.db, &rig.settings, &v, NULL, &rig.e));
    return v;
}

static bool receive(struct version *v, int64_t size_bytes) {
    return upload_record_bytes(rig.db, v, (struct blob){v->storage_key, size_bytes, NULL}, &rig.e);
}

static int64_t body_limit(struct version v, int64_t announced_bytes) {
    int64_t max_bytes = MIB;
    struct err refusal;
    SUCCEEDS(quota_limit_body(rig.db, &v, announced_bytes, &max_bytes, &refusal, &rig.e));
    return max_bytes;
}

static void test_the_quota_may_be_filled_to_the_byte(UNUSED void **state) {
    struct user ann = user_with_quota("ann", 1500);
    rig_add_upload(&ann, "heron.jpg");
    SUCCEEDS(fits(announced(&ann, 500)));
    FAILS_WITH(ERR_QUOTA, fits(announced(&ann, 501)));
}

static void test_an_own_reservation_counts_in_full_until_it_is_cancelled(UNUSED void **state) {
    struct user ann = user_with_quota("ann", 1000);
    struct version v = reserve(announced(&ann, 1000));
    FAILS_WITH(ERR_QUOTA, fits(announced(&ann, 1)));
    SUCCEEDS(upload_cancel(rig.db, &v, &rig.e));
    SUCCEEDS(fits(announced(&ann, 1000)));
}

static void test_a_guests_reservation_takes_from_others_only_what_has_come(UNUSED void **state) {
    struct user ann = user_with_quota("ann", 1000);
    struct share link = add_link(&ann, 10, 1000);
    struct guest gus = add_guest(&link, "Gus");
    struct guest hal = add_guest(&link, "Hal");
    struct version v = reserve(sent_by(gus, announced(&ann, 1000)));
    FAILS_WITH(ERR_QUOTA, fits(sent_by(gus, announced(&ann, 1))));
    SUCCEEDS(fits(announced(&ann, 1000)) && fits(sent_by(hal, announced(&ann, 1000))));

    SUCCEEDS(receive(&v, 400));
    SUCCEEDS(fits(announced(&ann, 600)));
    FAILS_WITH(ERR_QUOTA, fits(announced(&ann, 601)));
    FAILS_WITH(ERR_QUOTA, fits(sent_by(hal, announced(&ann, 601))));
}

static void test_a_guests_upload_is_checked_again_with_each_part(UNUSED void **state) {
    struct user ann = user_with_quota("ann", 1500);
    struct share link = add_link(&ann, 10, MIB);
    struct version v = reserve(sent_by(add_guest(&link, "Gus"), announced(&ann, 1000)));
    rig_add_upload(&ann, "heron.jpg");
    FAILS_WITH(ERR_OWNER_QUOTA, receive(&v, 100));
}

static void test_a_link_takes_only_its_number_of_files(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct share link = add_link(&ann, 1, MIB);
    struct guest gus = add_guest(&link, "Gus");
    reserve(sent_by(gus, announced(&ann, 10)));
    FAILS_WITH(ERR_QUOTA, fits(sent_by(gus, announced(&ann, 10))));
}

static void test_only_the_owner_may_send_a_possible_duplicate_past_the_quota(UNUSED void **state) {
    struct user ann = user_with_quota("ann", 1200);
    struct share link = add_link(&ann, 10, MIB);
    rig_add_photo(&ann, "heron.jpg");
    assert_int_equal(body_limit(announced(&ann, 0), 200), MIB);
    assert_int_equal(body_limit(announced(&ann, 0), 0), 1000);
    assert_int_equal(body_limit(announced(&ann, 0), 999), 200);
    assert_int_equal(body_limit(sent_by(add_guest(&link, "Gus"), announced(&ann, 0)), 0), 200);
}

static void test_bytes_in_flight_are_limited_by_the_quota_and_the_link(UNUSED void **state) {
    struct user ann = {.quota_bytes = 100 * MIB, .used_bytes = 200 * MIB};
    struct share link = {.max_bytes = MIB};
    SUCCEEDS(quota_check_in_flight(&ann, NULL, 200 * MIB, 200 * MIB, &rig.e));
    FAILS_WITH(ERR_QUOTA, quota_check_in_flight(&ann, NULL, 0, 200 * MIB + 1, &rig.e));
    SUCCEEDS(quota_check_in_flight(&ann, &link, MIB, 100 * MIB, &rig.e));
    FAILS_WITH(ERR_QUOTA, quota_check_in_flight(&ann, &link, MIB + 1, MIB + 1, &rig.e));
    FAILS_WITH(ERR_QUOTA, quota_check_in_flight(&ann, &link, MIB, 100 * MIB + 1, &rig.e));
}

static void test_the_owner_and_each_guest_have_their_own_open_uploads(UNUSED void **state) {
    rig.settings.max_open_uploads = 1;
    struct user ann = rig_add_user("ann");
    struct share link = add_link(&ann, 10, MIB);
    struct version v = announced(&ann, 10);
    reserve(announced(&ann, 10));
    FAILS_WITH(ERR_TOO_MANY_UPLOADS, upload_reserve(rig.db, &rig.settings, &v, NULL, &rig.e));
    reserve(sent_by(add_guest(&link, "Gus"), announced(&ann, 10)));
    reserve(sent_by(add_guest(&link, "Hal"), announced(&ann, 10)));
}

static void test_only_its_owner_replaces_a_photo(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct user bob = rig_add_user("bob");
    struct share link = add_link(&ann, 10, MIB);
    const char *id = rig_add_photo(&ann, "heron.jpg").photo.id;

    struct version v = announced(&bob, 10);
    FAILS_WITH(ERR_NOT_FOUND, upload_reserve(rig.db, &rig.settings, &v, id, &rig.e));
    v = sent_by(add_guest(&link, "Gus"), announced(&ann, 10));
    FAILS_WITH(ERR_DENIED, upload_reserve(rig.db, &rig.settings, &v, id, &rig.e));
    v = announced(&ann, 10);
    SUCCEEDS(upload_reserve(rig.db, &rig.settings, &v, id, &rig.e));
    assert_int_equal(v.number, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_the_quota_may_be_filled_to_the_byte),
        RIG_TEST(test_an_own_reservation_counts_in_full_until_it_is_cancelled),
        RIG_TEST(test_a_guests_reservation_takes_from_others_only_what_has_come),
        RIG_TEST(test_a_guests_upload_is_checked_again_with_each_part),
        RIG_TEST(test_a_link_takes_only_its_number_of_files),
        RIG_TEST(test_only_the_owner_may_send_a_possible_duplicate_past_the_quota),
        RIG_TEST(test_bytes_in_flight_are_limited_by_the_quota_and_the_link),
        RIG_TEST(test_the_owner_and_each_guest_have_their_own_open_uploads),
        RIG_TEST(test_only_its_owner_replaces_a_photo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
