/* A backfill of the search index reaches every photo, and no commit takes many of them. */
/* Runs on: sanitizers, disk. */
#include "rig.h"
#include "store/db/connection.h"
#include "store/db/meta.h"
#include "store/db/query.h"

enum { PHOTOS = 1000 };

static bool add_photos(struct db *db, struct err *e) {
    struct version v;
    bool ok = add_owner(db, "ann", e);
    for (int i = 0; ok && i < PHOTOS; i++) ok = add_upload(db, 1, &v, e);
    return ok;
}

static bool start_backfill(struct db *db, struct err *e) {
    return db_run_script(db, "DELETE FROM search_documents; DELETE FROM search_postings", e) &&
           meta_set(db, "search_backfill_key", 1, e);
}

static bool change_anything(struct db *db, struct err *e) {
    static int64_t changes;
    return meta_set(db, "test", ++changes, e);
}

static void test_it_goes_in_slices_to_the_end(UNUSED void **state) {
    rig_write(add_photos);
    rig_write(start_backfill);
    int64_t indexed = 0;
    for (int commits = 0; indexed < PHOTOS; commits++) {
        int64_t now = rig_number("SELECT count(*) FROM search_documents");
        assert_in_range(now - indexed, 1, PHOTOS / 4);
        assert_in_range(commits, 0, 10);
        indexed = now;
        rig_write(change_anything);
    }
    assert_int_equal(rig_number("SELECT value FROM meta WHERE name = 'search_backfill_key'"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(test_it_goes_in_slices_to_the_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
