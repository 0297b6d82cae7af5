/* Which file a viewer gets for an original or a thumbnail, and who gets none. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/photos/download_source.h"
#include "app/photos/trash.h"
#include "store/photos/redactions.h"

static struct download_source source;
static struct stored_thumbnail thumbnail;

/* A link to that photo which allows downloads, but hides locations. */
static struct share link_to(const struct version *v) {
    return (struct share){
        .owner_key = v->photo.owner_key, .photo_key = v->photo.key, .allows_download = true};
}

/* Also checks that lists, which ask download_is_available, come to the same answer. */
static bool choose(struct viewer viewer, const struct version *v) {
    bool ok = download_source_choose(rig.db, &viewer, v, &source, &rig.e);
    assert_int_equal(download_is_available(rig.db, &viewer, v), ok);
    return ok;
}

static bool find_thumbnail(struct viewer viewer, const struct version *v) {
    return download_find_thumbnail(rig.db, &viewer, v->photo.id, VARIANT_M, &thumbnail, &rig.e);
}

static void test_an_original_is_served_only_after_its_scan(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version waiting = rig_add_upload(&ann, "crane.jpg");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    struct viewer owner = {.user_key = ann.key};
    FAILS_WITH(ERR_NOT_FOUND, choose(owner, &waiting));
    SUCCEEDS(choose(owner, &v));
    assert_true(source.kind == DOWNLOAD_ORIGINAL && source.is_safe_to_show);

    TEXT_COPY(v.picture.content_type, "image/svg+xml");
    SUCCEEDS(choose(owner, &v));
    assert_false(source.is_safe_to_show);
}

static void test_a_link_that_hides_locations_never_gives_the_original(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    struct share link = link_to(&v);
    struct viewer visitor = {.link = &link};
    SUCCEEDS(choose(visitor, &v));
    assert_int_equal(source.kind, DOWNLOAD_THUMBNAIL);
    assert_string_equal(source.filename, "heron.webp");

    TEXT_COPY(v.picture.content_type, "video/mp4");
    FAILS_WITH(ERR_DENIED, choose(visitor, &v));

    static const uint8_t keep_200_bytes[REDACTION_PAIR_BYTES] = {[7] = 200};
    struct redaction redaction = {keep_200_bytes, sizeof keep_200_bytes};
    SUCCEEDS(redactions_replace(rig.db, &v, redaction, &rig.e) && choose(visitor, &v));
    assert_true(source.kind == DOWNLOAD_REDACTED && source.size_bytes == 200);
    assert_string_not_equal(download_source_etag(&rig.arena, &v, &source), v.sha256);

    link.allows_download = false;
    FAILS_WITH(ERR_DENIED, choose(visitor, &v));
}

static void test_only_the_owner_may_ask_for_a_version_by_number(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    struct share link = link_to(&v);
    struct viewer visitor = {.link = &link};
    struct viewer owner = {.user_key = ann.key};
    struct version found;
    SUCCEEDS(download_find_version(rig.db, &owner, v.photo.id, 1, &found, &rig.e));
    SUCCEEDS(download_find_version(rig.db, &visitor, v.photo.id, CURRENT_VERSION, &found, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND,
               download_find_version(rig.db, &visitor, v.photo.id, 1, &found, &rig.e));
}

static void test_a_thumbnail_follows_the_rules_of_access(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    struct version waiting = rig_add_upload(&ann, "crane.jpg");
    struct share link = link_to(&v);
    struct viewer visitor = {.link = &link};
    struct viewer owner = {.user_key = ann.key};
    struct viewer stranger = {.user_key = rig_add_user("bob").key, .sees_albums = true};
    SUCCEEDS(find_thumbnail(visitor, &v));
    assert_string_equal(thumbnail.blob.key,
                        blob_key_of_derived(&rig.arena, &thumbnail.version,
                                            thumbnail_recipe(VARIANT_M, v.revision)));
    FAILS_WITH(ERR_NOT_FOUND, find_thumbnail(stranger, &v));
    FAILS_WITH(ERR_NOT_FOUND, find_thumbnail(owner, &waiting));

    SUCCEEDS(trash_put(rig.db, &v, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, find_thumbnail(visitor, &v));
    SUCCEEDS(find_thumbnail(owner, &v));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_an_original_is_served_only_after_its_scan),
        RIG_TEST(test_a_link_that_hides_locations_never_gives_the_original),
        RIG_TEST(test_only_the_owner_may_ask_for_a_version_by_number),
        RIG_TEST(test_a_thumbnail_follows_the_rules_of_access),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
