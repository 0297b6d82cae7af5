/* For every kind of viewer, the check of one photo, the lists and the search agree on what they
 * see. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/edits.h"
#include "app/photos/trash.h"
#include "app/sharing/access.h"
#include "app/sharing/albums.h"
#include "app/sharing/guests.h"
#include "app/sharing/links.h"
#include "app/sharing/partners.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"
#include "store/sharing/guests.h"

/* Each photo is known by one letter, and a set of photos is a string of their letters. */
static const char letters[] = "abcdefghijklmn";
static struct version photos[sizeof letters - 1];
#define PHOTO(letter) (&photos[(letter) - 'a'])

static struct user ann;
static struct user bob;
static struct album album; /* Ann's, with Bob as a member */
static struct share album_link;
static struct share photo_link;
static struct share drop_box; /* it fills the album, but does not show it */
static struct guest gus;      /* of album_link */
static struct guest ida;      /* of drop_box */

static void add(char letter, const struct user *owner, bool is_ready, bool is_in_album) {
    struct version *v = PHOTO(letter);
    *v = is_ready ? rig_add_photo(owner, "heron.jpg") : rig_add_upload(owner, "heron.jpg");
    if (is_in_album) SUCCEEDS(albums_add_photo(rig.db, album.key, v->photo.key, &rig.e));
}

/* `original` is the letter of Ann's photo with the same bytes, or 0. */
static void send(char letter, const struct guest *guest, bool is_ready, char original) {
    struct version *v = PHOTO(letter);
    const struct version *duplicate = original ? PHOTO(original) : &(struct version){0};
    add(letter, &ann, is_ready, false);
    rig_number("UPDATE versions SET sha256 = '%s' WHERE key = %lld",
               original ? duplicate->sha256 : v->sha256, (long long)v->key);
    rig_number("UPDATE photos SET guest_key = %lld, guest_name = '%s', status = status"
               " WHERE key = %lld",
               (long long)guest->key, guest->name, (long long)v->photo.key);
    SUCCEEDS(versions_find(rig.db, v->key, v, &rig.e) &&
             guest_upload_accepted(rig.db, v, duplicate, &rig.e));
}

static void add_people(void) {
    ann = rig_add_user("ann");
    bob = rig_add_user("bob");
    album = (struct album){.owner_key = ann.key, .title = "Birds"};
    gus = (struct guest){.name = "Gus"};
    ida = (struct guest){.name = "Ida"};
    SUCCEEDS(album_create(rig.db, &album, &rig.e) &&
             album_set_member(rig.db, &album, "bob", ALBUM_ADD, &rig.e));
    drop_box = (struct share){.owner_key = ann.key, .album_id = album.id, .allows_upload = true};
    album_link = drop_box;
    album_link.allows_view = true;
    SUCCEEDS(link_create(rig.db, &album_link, &rig.e) && link_create(rig.db, &drop_box, &rig.e) &&
             guests_save(rig.db, album_link.key, "gus", &gus, &rig.e) &&
             guests_save(rig.db, drop_box.key, "ida", &ida, &rig.e));
}

static void add_library(void) {
    add_people();
    add('a', &ann, true, false); /* private */
    add('b', &ann, true, true);
    add('c', &ann, false, true); /* not ready */
    add('d', &ann, true, true);  /* in the trash */
    add('e', &ann, true, true);  /* a companion of b */
    add('f', &ann, true, false); /* it has a link of its own */
    add('g', &bob, true, false);
    add('h', &bob, true, true);
    add('i', &bob, false, true);
    send('j', &gus, false, 0);
    send('k', &gus, true, 'b'); /* a duplicate, which the album hides */
    send('l', &gus, true, 'a'); /* a copy of a private photo, which the album shows */
    send('m', &ida, true, 0);
    send('n', &ida, true, 0); /* in the trash */
    photo_link =
        (struct share){.owner_key = ann.key, .photo_id = PHOTO('f')->photo.id, .allows_view = true};
    SUCCEEDS(
        trash_put(rig.db, PHOTO('d'), &rig.e) && trash_put(rig.db, PHOTO('n'), &rig.e) &&
        photos_stack(rig.db, &PHOTO('e')->photo, PHOTO('b')->photo.key, ROLE_COMPANION, &rig.e) &&
        link_create(rig.db, &photo_link, &rig.e));
}

static const char *checked(const struct viewer *viewer) {
    const char *set = "";
    for (size_t i = 0; i < COUNT(photos); i++) {
        struct photo_view view;
        bool may = access_find(rig.db, viewer, photos[i].photo.id, &view, &rig.e);
        assert_true(allow_missing(may, &rig.e));
        if (may) set = arena_printf(&rig.arena, "%s%c", set, letters[i]);
    }
    return set;
}

static void mark_listed(struct photo_filter filter, bool *is_listed) {
    int64_t keys[COUNT(photos)];
    size_t count = 0;
    filter.statuses = STATUS_BIT(STATUS_COUNT) - 1;
    filter.from_ms = INT64_MIN;
    filter.before_ms = INT64_MAX;
    SUCCEEDS(timeline_list(rig.db, &filter, 0, keys, COUNT(keys), &count, &rig.e));
    for (size_t i = 0; i < count; i++) is_listed[keys[i] - photos[0].photo.key] = true;
}

/* All that is in any of the viewer's lists: the main one, the trash, the album, their uploads. */
static const char *listed(const struct viewer *viewer, bool is_member, const char *search) {
    bool is_listed[COUNT(photos)] = {0};
    struct photo_filter filter = {.search = search};
    access_limit_list(viewer, 0, &filter);
    SUCCEEDS(access_add_partners(rig.db, viewer, NULL, &filter, &rig.e));
    mark_listed(filter, is_listed);
    filter.in_trash = true;
    mark_listed(filter, is_listed);
    filter.in_trash = false;
    access_limit_list(viewer, is_member ? album.key : 0, &filter);
    mark_listed(filter, is_listed);
    mark_listed((struct photo_filter){.guest_key = viewer->guest.key, .search = search}, is_listed);

    const char *set = "";
    for (size_t i = 0; i < COUNT(photos); i++) {
        if (is_listed[i]) set = arena_printf(&rig.arena, "%s%c", set, letters[i]);
    }
    return set;
}

/* The one difference: an owner may open what is stacked under their photos, which no list has. */
static void assert_sees(struct viewer viewer, bool is_member, const char *expected) {
    const char *tiles = "";
    for (const char *letter = expected; *letter; letter++) {
        bool is_own_stacked = viewer.user_key == ann.key && strchr("ekl", *letter);
        if (!is_own_stacked) tiles = arena_printf(&rig.arena, "%s%c", tiles, *letter);
    }
    assert_string_equal(checked(&viewer), expected);
    assert_string_equal(listed(&viewer, is_member, NULL), tiles);
    assert_string_equal(listed(&viewer, is_member, "heron"), tiles);
}

static void test_an_account_sees_its_own_photos_and_what_its_albums_show(UNUSED void **state) {
    add_library();
    struct user cat = rig_add_user("cat");
    assert_sees((struct viewer){ann.key, .sees_albums = true}, true, "abcdefhjklmn");
    assert_sees((struct viewer){bob.key, .sees_albums = true}, true, "bghilm");
    assert_sees((struct viewer){bob.key, .sees_albums = false}, true, "ghi");
    assert_sees((struct viewer){cat.key, .sees_albums = true}, false, "");
    assert_sees((struct viewer){0}, false, "");

    SUCCEEDS(album_remove_member(rig.db, &album, "bob", "bob", &rig.e));
    assert_sees((struct viewer){ann.key, .sees_albums = true}, true, "abcdefjklmn");
    assert_sees((struct viewer){bob.key, .sees_albums = true}, false, "ghi");
}

static void test_a_visitor_sees_what_the_link_shows_and_what_they_sent(UNUSED void **state) {
    add_library();
    assert_sees((struct viewer){.link = &album_link}, false, "bhlm");
    assert_sees((struct viewer){.link = &album_link, .guest = gus}, false, "bhjklm");
    assert_sees((struct viewer){.link = &drop_box}, true, "");
    assert_sees((struct viewer){.link = &drop_box, .guest = ida}, true, "m");
    assert_sees((struct viewer){.link = &photo_link}, true, "f");

    SUCCEEDS(trash_put(rig.db, PHOTO('f'), &rig.e));
    assert_sees((struct viewer){.link = &photo_link}, false, "");
}

static void test_a_partner_sees_the_timeline_and_nothing_else(UNUSED void **state) {
    add_library();
    struct user cat = rig_add_user("cat");
    struct viewer viewer = {cat.key, .sees_albums = true};
    SUCCEEDS(partner_add(rig.db, &ann, "cat", &rig.e) &&
             partner_set_in_timeline(rig.db, &cat, "ann", true, &rig.e));
    assert_sees(viewer, false, "abfm");
    assert_sees((struct viewer){cat.key, .sees_albums = false}, false, "");
    assert_sees((struct viewer){bob.key, .sees_albums = true}, true, "bghilm");

    const struct annotations archived = {.archived = {true, true}};
    SUCCEEDS(edit_annotations(rig.db, PHOTO('a'), &archived, &rig.e));
    assert_sees(viewer, false, "bfm");
    SUCCEEDS(partner_remove(rig.db, &ann, "cat", &rig.e));
    assert_sees(viewer, false, "");
}

static void test_a_link_to_a_selection_shows_its_finished_photos(UNUSED void **state) {
    add_library();
    struct share link = {.owner_key = ann.key, .is_selection = true, .allows_view = true};
    SUCCEEDS(link_create(rig.db, &link, &rig.e));
    for (const char *letter = "acf"; *letter; letter++)
        SUCCEEDS(link_add_photo(rig.db, &link, PHOTO(*letter)->photo.id, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, link_add_photo(rig.db, &link, PHOTO('h')->photo.id, &rig.e));
    assert_sees((struct viewer){.link = &link}, false, "af");
    SUCCEEDS(trash_put(rig.db, PHOTO('f'), &rig.e));
    assert_sees((struct viewer){.link = &link}, false, "a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_an_account_sees_its_own_photos_and_what_its_albums_show),
        RIG_TEST(test_a_visitor_sees_what_the_link_shows_and_what_they_sent),
        RIG_TEST(test_a_partner_sees_the_timeline_and_nothing_else),
        RIG_TEST(test_a_link_to_a_selection_shows_its_finished_photos),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
