/* What the commit does with new bytes, with duplicates, and with bytes that were deleted. */
/* Runs on: sanitizers. */
#include "app/ingest/commit.h"
#include "app/photos/trash.h"
#include "store/photos/versions.h"
#include "uploads.h"

/* Writes the file into quarantine, and takes the three steps. */
static struct commit run(struct commit c, const char *content) {
    SUCCEEDS(blobs_make_areas(rig.blobs, &rig.e));
    blobs_trust_areas(rig.blobs, blobs_identify_areas(rig.blobs));
    SUCCEEDS(blob_write(rig.blobs, blob_of_version(&c.upload), content, &rig.e));
    SUCCEEDS(commit_read(rig.db, &c, &rig.e) && commit_check(rig.blobs, &c, &rig.e) &&
             commit_write(rig.db, &c, &rig.e));
    return c;
}

static struct commit send(const struct user *owner, const char *content) {
    return run((struct commit){.upload = transferred(owner, content)}, content);
}

static struct commit sync_again(const struct user *owner, const char *content) {
    return run((struct commit){.upload = transferred(owner, content), .is_unattended = true},
               content);
}

static int64_t count_photos(void) {
    return rig_number("SELECT count(*) FROM photos");
}

static bool has_tombstone(const struct version *v) {
    return rig_number("SELECT count(*) FROM tombstones WHERE storage_key = '%s'", v->storage_key);
}

static void test_new_bytes_wait_for_their_scan(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct commit c = send(&ann, "heron");
    assert_int_equal(c.upload.status, STATUS_SCANNING);
    assert_null(c.upload.duplicate_of);
    assert_false(has_tombstone(&c.upload));
}

static void test_a_duplicate_makes_no_photo_and_its_file_goes(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct commit first = send(&ann, "heron");
    struct commit second = send(&ann, "heron");
    assert_string_equal(second.upload.duplicate_of, first.upload.photo.id);
    assert_false(second.was_repaired);
    assert_true(has_tombstone(&second.upload));
    assert_int_equal(count_photos(), 1);
}

static void test_the_bytes_of_another_account_are_no_duplicate(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct user bob = rig_add_user("bob");
    send(&ann, "heron");
    assert_null(send(&bob, "heron").upload.duplicate_of);
}

static void test_a_duplicate_replaces_a_missing_file(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version stored = send(&ann, "heron").upload;
    SUCCEEDS(blob_remove(rig.blobs, stored.storage_key, &rig.e));

    struct commit second = send(&ann, "heron");
    assert_true(second.was_repaired);
    SUCCEEDS(versions_find(rig.db, stored.key, &stored, &rig.e));
    assert_string_equal(stored.storage_key, second.upload.storage_key);
    assert_int_equal(stored.status, STATUS_SCANNING);
}

static void test_a_person_restores_a_trashed_photo_and_a_sync_does_not(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version stored = send(&ann, "heron").upload;
    SUCCEEDS(trash_put(rig.db, &stored, &rig.e));

    assert_true(sync_again(&ann, "heron").was_deleted);
    assert_int_equal(rig_number("SELECT count(deleted_ms) FROM photos"), 1);
    assert_true(send(&ann, "heron").was_restored);
    assert_int_equal(rig_number("SELECT count(deleted_ms) FROM photos"), 0);
}

static void test_a_sync_does_not_bring_back_a_purged_photo(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version stored = send(&ann, "heron").upload;
    SUCCEEDS(trash_purge(rig.db, &stored, &rig.e));

    assert_true(sync_again(&ann, "heron").was_deleted);
    assert_int_equal(count_photos(), 0);
    assert_int_equal(send(&ann, "heron").upload.status, STATUS_SCANNING);
}

static void test_a_guest_is_told_only_of_their_own_duplicates(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct share link = add_link(&ann, 10, MIB);
    struct guest guest = add_guest(&link, "Gus");
    send(&ann, "heron");

    struct commit first =
        run((struct commit){.upload = sent_by(guest, transferred(&ann, "heron"))}, "heron");
    assert_null(first.upload.duplicate_of);
    struct commit second =
        run((struct commit){.upload = sent_by(guest, transferred(&ann, "heron"))}, "heron");
    assert_string_equal(second.upload.duplicate_of, first.upload.photo.id);
}

static struct version reserve_and_transfer(const struct user *owner, const char *content) {
    struct version v = announced(owner, (int64_t)strlen(content));
    struct blob stored = {v.storage_key, v.size_bytes, hash_of(content)};
    SUCCEEDS(upload_reserve(rig.db, &rig.settings, &v, NULL, &rig.e) &&
             upload_record_bytes(rig.db, &v, stored, &rig.e));
    return v;
}

static void test_bytes_that_differ_from_their_claimed_hash_are_rejected(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct commit c = {.upload = reserve_and_transfer(&ann, "heron"),
                       .claimed_sha256 = hash_of("crane")};
    c = run(c, "heron");
    assert_int_equal(c.upload.status, STATUS_REJECTED);
    assert_int_equal(c.upload.reason, REASON_CHECKSUM_MISMATCH);
}

static void test_a_second_commit_changes_nothing(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct commit c = {.upload = reserve_and_transfer(&ann, "heron")};
    assert_false(run(c, "heron").was_committed_before);
    int64_t events = rig_number("SELECT count(*) FROM outbox");
    assert_true(run(c, "heron").was_committed_before);
    assert_int_equal(rig_number("SELECT count(*) FROM outbox"), events);
}

static void test_a_full_quota_refuses_new_bytes_but_not_a_duplicate(UNUSED void **state) {
    struct user ann = user_with_quota("ann", 5);
    send(&ann, "heron");
    struct commit c = {.upload = transferred(&ann, "crane")};
    FAILS_WITH(ERR_QUOTA, commit_write(rig.db, &c, &rig.e));
    assert_non_null(send(&ann, "heron").upload.duplicate_of);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_new_bytes_wait_for_their_scan),
        RIG_TEST(test_a_duplicate_makes_no_photo_and_its_file_goes),
        RIG_TEST(test_the_bytes_of_another_account_are_no_duplicate),
        RIG_TEST(test_a_duplicate_replaces_a_missing_file),
        RIG_TEST(test_a_person_restores_a_trashed_photo_and_a_sync_does_not),
        RIG_TEST(test_a_sync_does_not_bring_back_a_purged_photo),
        RIG_TEST(test_a_guest_is_told_only_of_their_own_duplicates),
        RIG_TEST(test_bytes_that_differ_from_their_claimed_hash_are_rejected),
        RIG_TEST(test_a_second_commit_changes_nothing),
        RIG_TEST(test_a_full_quota_refuses_new_bytes_but_not_a_duplicate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
