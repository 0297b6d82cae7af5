/* Thousands of sidecars can have the same bytes. What the writer asks for each of them must not
 * take longer as they become more. The work is counted in SQLite's own instructions, and not timed.
 */
/* Runs on: sanitizers, disk. */
#include <sqlite3.h>

#include "base/id.h"
#include "rig.h"
#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/files.h"
#include "store/photos/versions.h"

#define HASH "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
#define KEY "originals/01/23/" HASH

static struct version last;
static int64_t instructions;

static bool add_sidecars(struct db *db, int count, struct err *e) {
    for (int i = 0; i < count; i++) {
        bool ok = add_upload(db, 1, &last, e) &&
                  RUN(db, e,
                      "UPDATE versions SET sha256 = ?, storage_key = ?, filename = ? WHERE key = ?",
                      TEXT(HASH), TEXT(KEY), TEXT(id_new(db_arena(db))), INT(last.key)) &&
                  versions_find(db, last.key, &last, e);
        if (!ok) return false;
    }
    return true;
}

static bool add_few(struct db *db, struct err *e) {
    return add_owner(db, "ann", e) && add_sidecars(db, 10, e) &&
           RUN(db, e, "DELETE FROM tombstones") && tombstones_insert(db, KEY, HASH, e);
}

static bool add_many(struct db *db, struct err *e) {
    return add_sidecars(db, 1000, e) && RUN(db, e, "DELETE FROM tombstones") &&
           tombstones_insert(db, KEY, HASH, e);
}

static int count_instruction(UNUSED void *context) {
    instructions++;
    return 0;
}

static bool look_them_up(struct db *db, struct err *e) {
    struct version same_name;
    struct tombstone tombstone;
    size_t count = 0;
    bool is_referenced = false;
    instructions = 0;
    sqlite3_progress_handler(db->handle, 1, count_instruction, NULL);
    bool ok = allow_missing(versions_find_same_name(db, &last, &same_name, e), e) &&
              tombstones_list(db, &tombstone, 1, &count, e) &&
              files_is_referenced(db, KEY, &is_referenced, e);
    sqlite3_progress_handler(db->handle, 0, NULL, NULL);
    return ok && ((same_name.key == last.key && count == 1 && is_referenced) ||
                  fail(e, ERR_INVALID, "a look-up found nothing"));
}

static void test_look_ups_do_not_grow_with_equal_files(UNUSED void **state) {
    rig_write(add_few);
    rig_write(look_them_up); /* prepares the statements */
    rig_write(look_them_up);
    int64_t with_few = instructions;
    rig_write(add_many);
    rig_write(look_them_up);
    assert_in_range(instructions, 1, 2 * with_few);
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(test_look_ups_do_not_grow_with_equal_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
