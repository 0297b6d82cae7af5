/* Batches: what a failure takes with it, what is announced, and how large the log gets. */
/* Runs on: sanitizers, disk. */
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "rig.h"
#include "store/db/connection.h"
#include "store/db/query.h"

static bool add_a_row(struct db *db, struct err *e) {
    return RUN(db, e, "INSERT INTO tombstones (storage_key) VALUES ('row')");
}

static bool add_a_row_and_fail(struct db *db, struct err *e) {
    return add_a_row(db, e) && fail(e, ERR_CONFLICT, "on second thoughts");
}

static bool roll_back_silently(struct db *db, struct err *e) {
    return RUN(db, e, "ROLLBACK");
}

/* SQLite treats this limit as a full disk, and ends the transaction in the same way. */
static bool fill_the_disk(struct db *db, struct err *e) {
    struct err ignored;
    bool ok = RUN(db, e, "PRAGMA max_page_count = 1") &&
              RUN(db, e, "INSERT INTO meta VALUES (hex(zeroblob(100000)), 1)");
    return RUN(db, &ignored, "PRAGMA max_page_count = 1000000") && ok;
}

static bool spoil_the_commit(struct db *db, struct err *e) {
    return db_run_script(db,
                         "PRAGMA defer_foreign_keys = ON; INSERT INTO sessions (hash, user_key, "
                         "created_ms, expires_steady)"
                         " VALUES ('a', 999, 0, 0)",
                         e);
}

static void test_a_failing_step_rolls_back_only_itself(UNUSED void **state) {
    enum err_code codes[3];
    rig_write_batch((write_fn *[]){add_a_row, add_a_row_and_fail, add_a_row}, 3, codes);
    assert_memory_equal(codes, ((enum err_code[]){ERR_NONE, ERR_CONFLICT, ERR_NONE}), sizeof codes);
    assert_int_equal(rig_number("SELECT count(*) FROM tombstones"), 2);
    assert_int_equal(rig.commits, 1);
}

/* An undone change must not call on_commit, or a step that always fails would wake the job runner,
 * and so run itself again, without end. */
static void test_changes_that_were_undone_are_not_announced(UNUSED void **state) {
    enum err_code code = ERR_NONE;
    rig_write_batch((write_fn *[]){add_a_row_and_fail}, 1, &code);
    assert_int_equal(code, ERR_CONFLICT);
    assert_int_equal(rig.commits, 0);
}

static void test_a_lost_transaction_fails_the_whole_batch(UNUSED void **state) {
    const struct {
        write_fn *step;
        enum err_code code;
    } losses[] = {
        {roll_back_silently, ERR_IO}, {fill_the_disk, ERR_FULL}, {spoil_the_commit, ERR_IO}};
    for (size_t i = 0; i < COUNT(losses); i++) {
        enum err_code codes[3];
        rig_write_batch((write_fn *[]){add_a_row, losses[i].step, add_a_row}, 3, codes);
        for (size_t j = 0; j < COUNT(codes); j++) assert_int_equal(codes[j], losses[i].code);
        assert_int_equal(rig_number("SELECT count(*) FROM tombstones"), 0);
    }
    assert_int_equal(rig.commits, 0);
    rig_write(add_a_row);
    assert_int_equal(rig_number("SELECT count(*) FROM tombstones"), 1);
}

static atomic_int writes_left;
static int64_t largest_log_bytes;

/* It keeps its snapshot until two more writes are done, unless the writer is waiting for it. */
static bool read_slowly(UNUSED struct db_step *step, struct db *db, struct err *e) {
    int until_left = LARGER(writes_left - 2, 0);
    bool ok = RUN(db, e, "SELECT count(*) FROM users");
    for (int ms = 0; ms < 200 && writes_left > until_left; ms++) usleep(1000);
    return ok;
}

static void on_read(struct db_step *step) {
    if (writes_left > 0) store_read(rig.store, step);
}

static bool write_half_a_megabyte(UNUSED struct db_step *step, struct db *db, struct err *e) {
    return RUN(db, e, "REPLACE INTO meta VALUES ('filler', randomblob(512 * 1024))");
}

static void on_written(struct db_step *step) {
    struct stat log = {0};
    fstatat(rig.folder_fd, STORE_FILE "-wal", &log, 0);
    largest_log_bytes = LARGER(largest_log_bytes, log.st_size);
    if (step->err.code != ERR_NONE) largest_log_bytes = INT64_MAX;
    if (--writes_left > 0) store_write(rig.store, step);
}

static void test_the_log_stays_bounded_under_overlapping_readers(UNUSED void **state) {
    struct db_step reads[4];
    struct db_step write = {.run = write_half_a_megabyte, .done = on_written};
    writes_left = 120;
    for (size_t i = 0; i < COUNT(reads); i++) {
        reads[i] = (struct db_step){.run = read_slowly, .done = on_read};
        store_read(rig.store, &reads[i]);
    }
    store_write(rig.store, &write);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    assert_in_range(largest_log_bytes, 8 * MIB, 18 * MIB);
}

static int waits_for_a_lock;

static int on_busy(UNUSED void *context, UNUSED int tries) {
    waits_for_a_lock++;
    return 0;
}

static bool count_waits(struct db *db, UNUSED struct err *e) {
    return sqlite3_busy_handler(db->handle, on_busy, NULL) == SQLITE_OK;
}

static void write_megabytes(int megabytes) {
    struct db_step write = {.run = write_half_a_megabyte, .done = on_written};
    largest_log_bytes = 0;
    writes_left = 2 * megabytes;
    store_write(rig.store, &write);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
}

static void test_a_reader_outside_the_store_holds_up_nothing(UNUSED void **state) {
    sqlite3 *outside = NULL;
    rig_write(count_waits);
    const char *path = arena_printf(&rig.arena, "%s/" STORE_FILE, rig.folder);
    assert_int_equal(sqlite3_open_v2(path, &outside, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_exec(outside, "BEGIN; SELECT * FROM meta", NULL, NULL, NULL),
                     SQLITE_OK);
    write_megabytes(19);
    assert_in_range(largest_log_bytes, 18 * MIB, 30 * MIB);
    assert_int_equal(waits_for_a_lock, 0);

    sqlite3_close(outside);
    write_megabytes(1);
    assert_in_range(largest_log_bytes, 0, 2 * MIB);
}

#define SLOW_STEPS 10

static struct db_step quick_step;
static int slow_steps_done;
static int slow_steps_before_quick;

static int64_t thread_cpu_ms(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * SECOND_MS + time.tv_nsec / 1000000;
}

static bool write_quickly(UNUSED struct db_step *step, struct db *db, struct err *e) {
    return add_a_row(db, e);
}

static bool write_slowly(UNUSED struct db_step *step, struct db *db, struct err *e) {
    for (int64_t until_ms = thread_cpu_ms() + 60; thread_cpu_ms() < until_ms;) continue;
    return add_a_row(db, e);
}

static void on_quick_step(UNUSED struct db_step *step) {
    slow_steps_before_quick = slow_steps_done;
}

static void on_slow_step(UNUSED struct db_step *step) {
    if (++slow_steps_done > 1) return;
    quick_step = (struct db_step){.run = write_quickly, .done = on_quick_step, .client_key = 4};
    store_write(rig.store, &quick_step);
}

static void test_a_client_with_slow_steps_holds_up_no_other(UNUSED void **state) {
    struct db_step steps[SLOW_STEPS];
    for (size_t i = 0; i < COUNT(steps); i++) {
        steps[i] = (struct db_step){.run = write_slowly, .done = on_slow_step, .client_key = 2};
        store_write(rig.store, &steps[i]);
    }
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    assert_in_range(slow_steps_before_quick, 1, SLOW_STEPS / 2);
    assert_int_equal(rig_number("SELECT count(*) FROM tombstones"), SLOW_STEPS + 1);
}

static bool try_to_release_a_savepoint(UNUSED struct db_step *step, struct db *db, struct err *e) {
    return RUN(db, e, "RELEASE step");
}

static void ignore_end(UNUSED struct db_step *step) {
}

/* Under a savepoint, SQLite would walk a list of all changed pages after each of its statements. */
static void test_a_large_step_runs_under_no_savepoint(UNUSED void **state) {
    struct db_step steps[] = {
        {.run = write_slowly, .done = ignore_end}, /* so that the other two wait together */
        {.run = write_quickly, .done = ignore_end},
        {.run = try_to_release_a_savepoint, .done = ignore_end, .is_large = true},
    };
    for (size_t i = 0; i < COUNT(steps); i++) store_write(rig.store, &steps[i]);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    assert_non_null(strstr(steps[2].err.text, "no such savepoint"));
    assert_int_equal(rig_number("SELECT count(*) FROM tombstones"), 2);
}

static void test_a_failing_first_step_rolls_back_only_itself(UNUSED void **state) {
    enum err_code codes[2];
    rig_write_batch((write_fn *[]){add_a_row_and_fail, add_a_row}, 2, codes);
    assert_memory_equal(codes, ((enum err_code[]){ERR_CONFLICT, ERR_NONE}), sizeof codes);
    assert_int_equal(rig_number("SELECT count(*) FROM tombstones"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_failing_step_rolls_back_only_itself),
        RIG_TEST(test_changes_that_were_undone_are_not_announced),
        RIG_TEST(test_a_lost_transaction_fails_the_whole_batch),
        RIG_TEST(test_a_client_with_slow_steps_holds_up_no_other),
        RIG_TEST(test_a_large_step_runs_under_no_savepoint),
        RIG_TEST(test_a_failing_first_step_rolls_back_only_itself),
        RIG_TEST(test_the_log_stays_bounded_under_overlapping_readers),
        RIG_TEST(test_a_reader_outside_the_store_holds_up_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
