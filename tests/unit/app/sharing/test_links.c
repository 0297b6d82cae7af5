/* What a link may allow, what its visitors may do, and what happens to its guests when it goes. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/accounts/passwords.h"
#include "app/photos/trash.h"
#include "app/sharing/albums.h"
#include "app/sharing/guests.h"
#include "app/sharing/links.h"
#include "store/photos/versions.h"

static struct limiter *limiter;
static int64_t retry_after_ms;

static struct throttle throttle_of(const char *address) {
    if (!limiter) limiter = limiter_open(1024);
    return (struct throttle){limiter, &rig.arena, address, .retry_after_ms = &retry_after_ms};
}

static bool create(struct share *link) {
    if (link->expires_ms && !link_check_expiry(rig.db, link->expires_ms, &rig.e)) return false;
    return link_check(link, NULL, &rig.e) && link_create(rig.db, link, &rig.e);
}

static struct share new_link(const struct user *owner, const char *album_id, const char *photo_id) {
    struct share link = link_with_defaults(owner->key);
    link.album_id = album_id;
    link.photo_id = photo_id;
    link.allows_upload = !photo_id;
    return link;
}

static struct album add_album(const struct user *owner) {
    struct album album = {.owner_key = owner->key, .title = "Herons"};
    SUCCEEDS(album_create(rig.db, &album, &rig.e));
    return album;
}

static struct guest add_guest(const struct share *link, const char **secret) {
    struct throttle throttle = throttle_of("192.0.2.1");
    struct guest guest = {.name = "Gus"};
    SUCCEEDS(guest_check_allowed(link, &rig.e) &&
             guest_register(rig.db, &throttle, link, NULL, &guest, secret, &rig.e));
    return guest;
}

static unsigned permissions(const struct share *link, const char *unlock_token, const char *guest) {
    struct visitor visitor;
    SUCCEEDS(link_find_visitor(rig.db, link->token, unlock_token, guest, &visitor, &rig.e));
    return visitor.permissions;
}

static void test_a_link_allows_only_what_fits_its_kind(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct share link = new_link(&ann, "album", "photo");
    FAILS_WITH(ERR_INVALID, create(&link));
    link = new_link(&ann, NULL, "photo");
    link.allows_upload = true;
    FAILS_WITH(ERR_INVALID, create(&link));
    link = link_with_defaults(ann.key);
    FAILS_WITH(ERR_INVALID, create(&link));

    link = new_link(&ann, NULL, NULL);
    link.allows_location = true;
    link.expires_ms = db_now_ms(rig.db);
    FAILS_WITH(ERR_INVALID, create(&link));
    link.expires_ms++;
    SUCCEEDS(create(&link));
    assert_false(link.allows_view || link.allows_download || link.allows_location);
}

static void test_only_the_owner_makes_a_link_and_the_members_are_told(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct user bob = rig_add_user("bob");
    struct album album = add_album(&ann);
    struct version v = rig_add_photo(&ann, "heron.jpg");
    SUCCEEDS(album_set_member(rig.db, &album, "bob", ALBUM_ADD, &rig.e));

    struct share link = new_link(&bob, album.id, NULL);
    FAILS_WITH(ERR_DENIED, create(&link));
    link = new_link(&bob, NULL, v.photo.id);
    FAILS_WITH(ERR_NOT_FOUND, create(&link));
    SUCCEEDS(trash_put(rig.db, &v, &rig.e));
    link = new_link(&ann, NULL, v.photo.id);
    FAILS_WITH(ERR_CONFLICT, create(&link));

    link = new_link(&ann, album.id, NULL);
    SUCCEEDS(create(&link));
    assert_int_equal(rig_number("SELECT count(*) FROM notifications WHERE audience = '%s'"
                                " AND kind = 'album_link_created'",
                                bob.id),
                     1);
}

static void
test_a_visitor_needs_the_password_and_a_name_until_the_link_expires(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct share link = new_link(&ann, NULL, NULL);
    struct share other = link;
    link.expires_ms = db_now_ms(rig.db) + DAY_MS;
    SUCCEEDS(password_hash(&rig.arena, "heron", &link.password_hash, &rig.e) && create(&link) &&
             create(&other));
    const char *guest = NULL;
    add_guest(&link, &guest);
    assert_int_equal(permissions(&link, NULL, guest), MAY_OPEN_LINK);
    assert_int_equal(permissions(&other, NULL, guest), MAY_OPEN_LINK | MAY_VISIT_LINK);

    struct throttle throttle = throttle_of("192.0.2.1");
    const char *token = NULL;
    FAILS_WITH(ERR_UNAUTHENTICATED, link_unlock_verify(&throttle, &link, "crane", &token, &rig.e));
    SUCCEEDS(link_unlock_begin(&throttle, &link, &rig.e) &&
             link_unlock_verify(&throttle, &link, "heron", &token, &rig.e));
    assert_int_equal(permissions(&link, token, NULL), MAY_OPEN_LINK | MAY_VISIT_LINK);
    assert_true(permissions(&link, token, guest) & MAY_BE_GUEST);
    rig_pass_time(DAY_MS);
    assert_int_equal(permissions(&link, token, guest), 0);
}

static void test_a_link_without_uploads_has_no_guests(UNUSED void **state) {
    FAILS_WITH(ERR_DENIED, guest_check_allowed(&(struct share){.allows_view = true}, &rig.e));
}

static void open_upload(const struct user *owner, struct share *link) {
    const char *secret = NULL;
    SUCCEEDS(create(link));
    struct guest guest = add_guest(link, &secret);
    struct version v = rig_add_upload(owner, "heron.jpg");
    rig_number("UPDATE versions SET status = 'uploading' WHERE key = %lld", (long long)v.key);
    rig_number("UPDATE photos SET guest_key = %lld WHERE key = %lld", (long long)guest.key,
               (long long)v.photo.key);
}

static size_t count_overdue_uploads(void) {
    struct version_list list = {.most = 10};
    SUCCEEDS(versions_list_idle(rig.db, STATUS_UPLOADING, DAY_MS, &list, &rig.e));
    return list.count;
}

static void test_open_uploads_expire_with_their_link_or_its_album(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct album album = add_album(&ann);
    struct share links[] = {new_link(&ann, NULL, NULL), new_link(&ann, album.id, NULL),
                            new_link(&ann, NULL, NULL)};
    for (size_t i = 0; i < COUNT(links); i++) open_upload(&ann, &links[i]);
    assert_int_equal(count_overdue_uploads(), 0);
    SUCCEEDS(link_revoke(rig.db, &links[0], &rig.e));
    assert_int_equal(count_overdue_uploads(), 1);
    SUCCEEDS(album_delete(rig.db, &album, &rig.e));
    assert_int_equal(count_overdue_uploads(), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_link_allows_only_what_fits_its_kind),
        RIG_TEST(test_only_the_owner_makes_a_link_and_the_members_are_told),
        RIG_TEST(test_a_visitor_needs_the_password_and_a_name_until_the_link_expires),
        RIG_TEST(test_a_link_without_uploads_has_no_guests),
        RIG_TEST(test_open_uploads_expire_with_their_link_or_its_album),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
