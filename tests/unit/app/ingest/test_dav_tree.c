/* What may be put, made, moved and deleted in a WebDAV tree, and what that does to the photos. */
/* Runs on: sanitizers. */
#include "app/ingest/dav_tree.h"
#include "app/photos/trash.h"
#include "uploads.h"

static struct user owner;
static struct dav_tree tree;
static bool is_new;

static void start(const char *name, int64_t quota_bytes) {
    owner = user_with_quota(name, quota_bytes);
    tree = (struct dav_tree){rig.db, rig.blobs, owner.key, NULL};
}

static bool put_if(const char *path, const char *content, struct dav_conditions conditions) {
    struct path parsed;
    if (!dav_tree_check_put(tree, path, conditions, &parsed, &rig.e)) return false;
    struct path_ingest file = path_ingest_new(&rig.arena, &owner, &parsed, &test_cause);
    struct blob staged = {file.commit.upload.storage_key, (int64_t)strlen(content),
                          hash_of(content)};
    file.commit.is_duplicate_intact = true;
    return path_ingest_read(rig.db, &file, staged, &rig.e) &&
           dav_tree_put(tree, &file, conditions, &is_new, &rig.e);
}

static bool put(const char *path, const char *content) {
    return put_if(path, content, (struct dav_conditions){0});
}

static bool move(const char *from, const char *to, bool may_overwrite) {
    struct path_entry entry;
    struct dav_destination destination = {to, .may_overwrite = may_overwrite};
    bool ok = dav_tree_find(tree, from, &entry, &rig.e) &&
              dav_tree_move(tree, &entry, &destination, &rig.e);
    is_new = destination.is_new;
    return ok;
}

static struct path_entry at(const char *path) {
    struct path_entry entry;
    SUCCEEDS(allow_missing(dav_tree_find(tree, path, &entry, &rig.e), &rig.e));
    return entry;
}

static bool find_version(const char *path, struct version *v) {
    struct path_entry entry;
    return dav_tree_find(tree, path, &entry, &rig.e) &&
           dav_tree_find_version(tree, &entry, v, &rig.e);
}

static int64_t count_live_photos(void) {
    return rig_number("SELECT count(*) FROM photos WHERE deleted_ms IS NULL");
}

static void test_a_put_makes_its_folders_and_mkcol_does_not(UNUSED void **state) {
    start("ann", NO_QUOTA);
    SUCCEEDS(put("a/b/heron.jpg", "heron"));
    assert_true(is_new && at("a").is_folder && at("a/b").is_folder);
    FAILS_WITH(ERR_CONFLICT, dav_tree_make_folder(tree, "c/d", &rig.e));
    FAILS_WITH(ERR_METHOD, dav_tree_make_folder(tree, "a/b", &rig.e));
    SUCCEEDS(dav_tree_make_folder(tree, "a/c", &rig.e));
}

static void test_a_file_and_a_folder_cannot_stand_in_for_each_other(UNUSED void **state) {
    start("ann", NO_QUOTA);
    SUCCEEDS(put("a/heron.jpg", "heron"));
    FAILS_WITH(ERR_METHOD, put("a", "crane"));
    FAILS_WITH(ERR_METHOD, put("", "crane"));
    FAILS_WITH(ERR_CONFLICT, put("a/heron.jpg/b/crane.jpg", "crane"));
    FAILS_WITH(ERR_INVALID, put("a/../crane.jpg", "crane"));
}

static void test_a_conditional_put_overwrites_only_what_it_expects(UNUSED void **state) {
    start("ann", NO_QUOTA);
    FAILS_WITH(ERR_PRECONDITION, put_if("a.jpg", "heron", (struct dav_conditions){"*", NULL}));
    SUCCEEDS(put_if("a.jpg", "heron", (struct dav_conditions){NULL, "*"}));
    FAILS_WITH(ERR_PRECONDITION, put_if("a.jpg", "crane", (struct dav_conditions){NULL, "*"}));
    FAILS_WITH(ERR_PRECONDITION,
               put_if("a.jpg", "crane", (struct dav_conditions){hash_of("stork"), NULL}));
    SUCCEEDS(put_if("a.jpg", "crane", (struct dav_conditions){hash_of("heron"), NULL}));
    assert_false(is_new);
}

static void test_no_change_of_the_tree_removes_a_photo(UNUSED void **state) {
    start("ann", NO_QUOTA);
    SUCCEEDS(put("a/1.jpg", "heron") && put("a/1.jpg", "crane") && put("a/2.jpg", "stork"));
    SUCCEEDS(move("a/2.jpg", "a/1.jpg", true));
    SUCCEEDS(dav_tree_delete(tree, "a", &rig.e));
    assert_int_equal(at("a/1.jpg").key, 0);
    assert_int_equal(count_live_photos(), 3);
    FAILS_WITH(ERR_NOT_FOUND, dav_tree_delete(tree, "a", &rig.e));
    FAILS_WITH(ERR_DENIED, dav_tree_delete(tree, "", &rig.e));
}

static void test_a_folder_moves_with_its_files_but_not_into_itself(UNUSED void **state) {
    start("ann", NO_QUOTA);
    SUCCEEDS(put("a/b/heron.jpg", "heron") && put("crane.jpg", "crane"));
    FAILS_WITH(ERR_DENIED, move("a", "a/b/c", true));
    FAILS_WITH(ERR_DENIED, move("a/b", "a", true));
    FAILS_WITH(ERR_PRECONDITION, move("a", "crane.jpg", false));
    SUCCEEDS(move("a", "x/y", false));
    assert_true(is_new && at("x").is_folder && !at("a").key);
    assert_string_equal(at("x/y/b/heron.jpg").sha256, hash_of("heron"));
}

static void test_a_file_whose_bytes_were_not_kept_cannot_be_read_or_renamed(UNUSED void **state) {
    struct version v;
    start("ann", NO_QUOTA);
    SUCCEEDS(put("Thumbs.db", "heron"));
    assert_int_equal(count_live_photos(), 0);
    FAILS_WITH(ERR_NOT_FOUND, find_version("Thumbs.db", &v));
    FAILS_WITH(ERR_CONFLICT, move("Thumbs.db", "heron.jpg", true));
}

static void test_touching_a_path_leaves_a_file_that_is_there(UNUSED void **state) {
    struct path_entry entry;
    start("ann", NO_QUOTA);
    SUCCEEDS(dav_tree_touch(tree, "a/heron.jpg", &entry, &is_new, &rig.e));
    assert_true(is_new && at("a").is_folder);
    SUCCEEDS(put("a/heron.jpg", "heron"));
    SUCCEEDS(dav_tree_touch(tree, "a/heron.jpg", &entry, &is_new, &rig.e));
    assert_false(is_new);
    assert_int_equal(at("a/heron.jpg").size_bytes, 5);
}

static void test_a_path_stands_for_its_own_bytes_until_the_photo_is_deleted(UNUSED void **state) {
    struct version v = {0};
    start("ann", NO_QUOTA);
    SUCCEEDS(put("heron.jpg", "heron"));
    const char *id = at("heron.jpg").photo_id;
    struct version next = announced(&owner, 10);
    SUCCEEDS(upload_reserve(rig.db, &rig.settings, &next, id, &rig.e));

    SUCCEEDS(find_version("heron.jpg", &v));
    assert_int_equal(v.number, 1);
    SUCCEEDS(trash_put(rig.db, &v, &rig.e));
    FAILS_WITH(ERR_NOT_FOUND, find_version("heron.jpg", &v));
    assert_int_equal(at("heron.jpg").size_bytes, 5);
}

static void test_each_account_has_a_tree_of_its_own(UNUSED void **state) {
    start("ann", NO_QUOTA);
    SUCCEEDS(put("heron.jpg", "heron"));
    start("bob", NO_QUOTA);
    assert_int_equal(at("heron.jpg").key, 0);
}

static void test_paths_use_up_the_quota_and_can_still_be_deleted(UNUSED void **state) {
    struct path_entry entry;
    start("ann", 1000);
    SUCCEEDS(put("heron.jpg", "heron"));
    int count = 0;
    while (count < 10000 &&
           dav_tree_make_folder(tree, arena_printf(&rig.arena, "%d", count), &rig.e))
        count++;
    assert_in_range(count, 10, 9999);

    FAILS_WITH(ERR_QUOTA, dav_tree_make_folder(tree, "more", &rig.e));
    FAILS_WITH(ERR_QUOTA, dav_tree_touch(tree, "more.jpg", &entry, &is_new, &rig.e));
    FAILS_WITH(ERR_QUOTA, put("copy.jpg", "heron"));
    FAILS_WITH(ERR_QUOTA, move("1", "deeper/1", false));
    SUCCEEDS(move("1", "x", false));
    SUCCEEDS(dav_tree_delete(tree, "x", &rig.e));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_put_makes_its_folders_and_mkcol_does_not),
        RIG_TEST(test_a_file_and_a_folder_cannot_stand_in_for_each_other),
        RIG_TEST(test_a_conditional_put_overwrites_only_what_it_expects),
        RIG_TEST(test_no_change_of_the_tree_removes_a_photo),
        RIG_TEST(test_a_folder_moves_with_its_files_but_not_into_itself),
        RIG_TEST(test_a_file_whose_bytes_were_not_kept_cannot_be_read_or_renamed),
        RIG_TEST(test_touching_a_path_leaves_a_file_that_is_there),
        RIG_TEST(test_a_path_stands_for_its_own_bytes_until_the_photo_is_deleted),
        RIG_TEST(test_each_account_has_a_tree_of_its_own),
        RIG_TEST(test_paths_use_up_the_quota_and_can_still_be_deleted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
