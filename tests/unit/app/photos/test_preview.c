/* Who gets a preview, and which previews the cache keeps. */
/* Runs on: sanitizers. */
#include "../rig.h"
#include "app/maintenance/cache.h"
#include "app/photos/preview.h"
#include "app/pipeline/transition.h"

static struct preview preview;

static bool add(const struct version *v, int64_t size_bytes) {
    struct library library = {.settings = &rig.settings, .blobs = rig.blobs};
    struct blob file = {preview_key(&rig.arena, v), size_bytes, v->sha256};
    return cache_add(rig.db, &library, v, file, &rig.e);
}

static bool is_cached(const struct version *v) {
    struct viewer owner = {.user_key = v->photo.owner_key};
    SUCCEEDS(preview_find(rig.db, &owner, v->photo.id, &preview, &rig.e));
    return preview.cached.key != NULL;
}

static int64_t tombstones_of(const struct version *v) {
    return rig_number("SELECT count(*) FROM tombstones WHERE storage_key = '%s'",
                      preview_key(&rig.arena, v));
}

static void test_a_preview_is_rendered_only_if_it_may_be_sharper(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version v = rig_add_photo(&ann, "heron.jpg");
    struct share link = {.owner_key = ann.key, .photo_key = v.photo.key, .allows_download = true};
    struct viewer visitor = {.link = &link};
    v.picture.upright = (struct dimensions){1200, 1200};
    assert_int_equal(preview_source_for(&visitor, &v), PREVIEW_THUMBNAIL);
    v.picture.upright.height++;
    assert_int_equal(preview_source_for(&visitor, &v), PREVIEW_RENDERED);

    link.allows_download = false;
    assert_int_equal(preview_source_for(&visitor, &v), PREVIEW_THUMBNAIL);
    FAILS_WITH(ERR_DENIED, preview_find(rig.db, &visitor, v.photo.id, &preview, &rig.e));
}

static void test_the_cache_drops_only_as_much_as_it_must(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version photos[3];
    rig.settings.min_free_bytes = 0;
    rig.settings.cache_bytes = 200;
    for (size_t i = 0; i < COUNT(photos); i++) {
        photos[i] = rig_add_photo(&ann, "heron.jpg");
        SUCCEEDS(add(&photos[i], 100));
    }
    assert_true(!is_cached(&photos[0]) && is_cached(&photos[1]) && is_cached(&photos[2]));
    assert_int_equal(tombstones_of(&photos[0]), 1);
}

static void test_a_preview_that_outlives_its_version_is_removed(UNUSED void **state) {
    struct user ann = rig_add_user("ann");
    struct version as_rendered = rig_add_photo(&ann, "heron.jpg");
    struct version v = as_rendered;
    SUCCEEDS(transition(rig.db, &v, MOVE_BLOCK, REASON_MALWARE, "Test.Marker", &rig.e));
    SUCCEEDS(add(&as_rendered, 100));
    assert_int_equal(rig_number("SELECT count(*) FROM cached_files"), 0);
    assert_int_equal(tombstones_of(&v), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_preview_is_rendered_only_if_it_may_be_sharper),
        RIG_TEST(test_the_cache_drops_only_as_much_as_it_must),
        RIG_TEST(test_a_preview_that_outlives_its_version_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
