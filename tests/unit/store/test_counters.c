/* The counters that triggers keep always equal a count of the rows. */
/* Runs on: sanitizers, disk. */
#include "rig.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

#define OWNERS 2
#define DAY_S 86400

static uint64_t seed = 1;

static int64_t pick(int64_t limit) {
    return (int64_t)random_below(&seed, (size_t)limit);
}

static bool change(struct db *db, struct version *v, struct err *e) {
    enum status was = v->status;
    switch (pick(6)) {
    case 0:
        return photos_delete(db, &v->photo, e);
    case 1:
    case 2:
        return photos_set_in_trash(db, &v->photo, !v->photo.deleted_ms, e);
    case 3:
        v->picture.taken.known = true;
        v->picture.taken.wall_s = (pick(200) - 100) * DAY_S;
        return versions_save(db, v, was, e);
    default:
        v->status = (enum status)pick(STATUS_COUNT);
        if (status_is_final(v->status)) v->storage_key = NULL;
        return versions_save(db, v, was, e);
    }
}

static bool add_one_and_change_some(struct db *db, struct err *e) {
    struct version v;
    bool ok = add_upload(db, 1 + pick(OWNERS), &v, e);
    for (int64_t last_key = v.key, changes = 0; ok && changes < 4; changes++) {
        ok = versions_find(db, 1 + pick(last_key), &v, e) ? change(db, &v, e)
                                                          : e->code == ERR_NOT_FOUND;
    }
    return ok;
}

static bool add_owners(struct db *db, struct err *e) {
    return add_owner(db, "ann", e) && add_owner(db, "bob", e);
}

static bool remove_an_owner(struct db *db, struct err *e) {
    return users_delete(db, &(struct user){.key = 1}, e);
}

static void assert_same_rows(const char *kept, const char *counted) {
    const char *sql =
        arena_printf(&rig.arena, "SELECT EXISTS (%s EXCEPT %s) OR EXISTS (%s EXCEPT %s)", kept,
                     counted, counted, kept);
    assert_int_equal(rig_number(sql), 0);
}

static void assert_in_step(void) {
    assert_same_rows("SELECT * FROM status_counts WHERE versions != 0",
                     "SELECT status, count(*) FROM versions GROUP BY 1");
    assert_same_rows("SELECT * FROM month_counts WHERE photos != 0",
                     "SELECT owner_key, strftime('%Y-%m', sort_ms / 1000, 'unixepoch'), status,"
                     " count(*) FROM photos WHERE deleted_ms IS NULL GROUP BY 1, 2, 3");
    assert_same_rows("SELECT key, used_bytes FROM users WHERE used_bytes != 0",
                     "SELECT owner_key, sum(size_bytes) FROM versions"
                     " WHERE storage_key NOT NULL GROUP BY 1");
    assert_same_rows("SELECT key, status FROM photos", "SELECT photo_key, status FROM versions");
}

static void test_counters_stay_in_step(UNUSED void **state) {
    rig_write(add_owners);
    for (int round = 0; round < 100; round++) {
        rig_write(add_one_and_change_some);
        assert_in_step();
    }
    assert_in_range(rig_number("SELECT count(*) FROM photos WHERE owner_key = 1"), 10, 90);
    rig_write(remove_an_owner);
    assert_in_step();
    assert_int_equal(rig_number("SELECT count(*) FROM photos WHERE owner_key = 1"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(test_counters_stay_in_step)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
