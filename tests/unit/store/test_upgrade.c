/* A library comes through every migration whole. */
/* Runs on: sanitizers, disk. */
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "rig.h"
#include "store/accounts/sessions.h"
#include "store/db/connection.h"
#include "store/db/migrate.h"
#include "store/maintenance/invariants.h"
#include "store/maintenance/prune.h"
#include "store/photos/history.h"
#include "store/photos/versions.h"

/* Its wall clock once jumped a year back, so its steady clock is that far ahead. */
static const char rows[] =
    "INSERT INTO meta VALUES ('steady_offset_ms', 365 * 86400000);"
    "INSERT INTO users (id, name, is_admin, created_ms) VALUES ('u', 'ann', 0, 1);"
    "INSERT INTO sessions VALUES ('hash', 1, 1, 1 << 60);"
    "INSERT INTO photos (id, owner_key, status, sort_ms, created_ms, updated_ms)"
    " VALUES ('p', 1, 'scanning', 1, 1, 1);"
    "INSERT INTO versions (upload_id, photo_key, owner_key, number, status, door, filename,"
    " correlation_id, size_bytes, sha256, storage_key, created_ms, status_ms)"
    " VALUES ('p', 1, 1, 1, 'scanning', 'door', 'heron.jpg', 'c', 77, 'h', 'quarantine/p', 1, 1);"
    "INSERT INTO tombstones (storage_key) VALUES ('quarantine/gone');"
    "INSERT INTO outbox (event_id, type, owner_key, version_key, correlation_id, causation_id,"
    " payload, occurred_ms, published_ms) VALUES"
    " ('waits', 'ScanRequested', 1, 1, 'c', 'c', '{}', 1, 1),"
    " ('old', 'PhotoCommitted', 1, 1, 'c', 'c', '{}', 1, 1),"
    " ('recent', 'PhotoCommitted', 1, 1, 'c', 'c', '{}', unixepoch() * 1000, 1);"
    "INSERT INTO inbox (consumer, event_sequence, lane, owner_key, version_key, state, opened_ms)"
    " VALUES ('scan', 1, 'scan', 1, 1, 'ready', 1);";

static void make_first_library(const char *more_rows) {
    const struct embedded *first = embedded_find("data/migrations/001_library.sql");
    const char *record = arena_printf(
        &rig.arena,
        "CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY, name, checksum, applied_ms);"
        "INSERT INTO schema_migrations VALUES (1, '001_library.sql', '%s', 1)",
        first->sha256);

    sqlite3 *handle = NULL;
    assert_int_equal(unlinkat(rig.folder_fd, STORE_FILE, 0), 0);
    assert_int_equal(sqlite3_open(arena_printf(&rig.arena, "%s/" STORE_FILE, rig.folder), &handle),
                     SQLITE_OK);
    const char *scripts[] = {first->bytes, record, rows, more_rows};
    for (size_t i = 0; i < COUNT(scripts); i++) {
        assert_int_equal(sqlite3_exec(handle, scripts[i], NULL, NULL, NULL), SQLITE_OK);
    }
    sqlite3_close(handle);
}

static bool check_invariants(struct db *db, struct err *e) {
    for (const struct invariant *invariant = invariants; invariant->name; invariant++) {
        const char *breach = NULL;
        size_t count = 0;
        if (!invariant_check(db, invariant, &breach, 1, &count, e)) return false;
        if (count > 0) return fail(e, ERR_INVALID, "%s: %s", invariant->name, breach);
    }
    return true;
}

static struct version upload;
static int64_t session_owner_key;

static bool prune_and_read(struct db *db, struct err *e) {
    int64_t removed = 0;
    return prune(db, 10, &removed, e) && versions_find(db, 1, &upload, e) &&
           allow_missing(sessions_find(db, "hash", &session_owner_key, e), e);
}

static void upgrade_first_library(const char *more_rows) {
    store_close(rig.store);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    make_first_library(more_rows);
    assert_true(rig_open_store());
    assert_int_equal(unlinkat(rig.folder_fd, "before-002.db", 0), 0); /* the way back */
}

static void test_a_reference_that_was_already_broken_stops_no_upgrade(UNUSED void **state) {
    upgrade_first_library("INSERT INTO sessions VALUES ('of nobody', 99, 1, 1 << 60)");
    assert_int_equal(rig_number("SELECT count(*) FROM pragma_foreign_key_check"), 1);
}

static void test_rows_of_the_first_migration_stay_whole(UNUSED void **state) {
    upgrade_first_library("");
    rig_write(check_invariants);
    rig_write(prune_and_read);
    assert_string_equal(upload.filename, "heron.jpg");
    assert_int_equal(upload.received_bytes, 77);
    assert_int_equal(session_owner_key, 1);
    assert_true(rig_number("SELECT group_concat(event_id) = 'recent,waits'"
                           " FROM (SELECT event_id FROM outbox ORDER BY 1)"));
    assert_int_equal(rig_number("SELECT count(*) FROM inbox WHERE state = 'ready'"), 1);
    assert_int_equal(rig_number("SELECT count(*) FROM tombstones WHERE NOT is_stray"), 1);
}

static bool add_photo_with_history(struct db *db, struct err *e) {
    return add_owner(db, "ann", e) && add_upload(db, 1, &upload, e) &&
           history_add(db, upload.key, "accepted", NULL, e);
}

/* Runs a script as the next migration, on a connection of its own. */
static bool apply_script(const char *script, struct err *e) {
    struct embedded file = {"data/migrations/999_test.sql", script, strlen(script), "checksum"};
    struct db *db = db_open(arena_printf(&rig.arena, "%s/" STORE_FILE, rig.folder), true, e);
    assert_non_null(db);
    db->arena = &rig.arena;
    bool ok = migration_apply(db, 999, &file, &(int64_t){0}, e);
    db_close(db);
    return ok;
}

static void test_a_rebuilt_table_keeps_the_rows_that_refer_to_it(UNUSED void **state) {
    struct err e;
    rig_write(add_photo_with_history);
    assert_true(apply_script("PRAGMA legacy_alter_table = ON;"
                             "CREATE TABLE rebuilt (key INTEGER PRIMARY KEY);"
                             "INSERT INTO rebuilt SELECT key FROM versions;"
                             "DROP TABLE versions; ALTER TABLE rebuilt RENAME TO versions",
                             &e));
    assert_int_equal(rig_number("SELECT count(*) FROM history"), 1);
}

static void test_a_migration_that_breaks_a_reference_is_undone(UNUSED void **state) {
    struct err e;
    rig_write(add_photo_with_history);
    assert_false(apply_script("DELETE FROM versions", &e));
    assert_int_equal(e.code, ERR_CONFLICT);
    assert_int_equal(rig_number("SELECT count(*) FROM versions"), 1);
    assert_int_equal(rig_number("SELECT count(*) FROM schema_migrations WHERE version = 999"), 0);
}

/* Of two files with one number, only one would be applied. */
static void test_every_migration_is_applied(UNUSED void **state) {
    int64_t count = 0;
    for (const struct embedded *file = embedded_files; file->name; file++)
        count += text_after(file->name, "data/migrations/") != NULL;
    assert_int_equal(rig_number("SELECT count(*) FROM schema_migrations"), count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_every_migration_is_applied),
        RIG_TEST(test_rows_of_the_first_migration_stay_whole),
        RIG_TEST(test_a_reference_that_was_already_broken_stops_no_upgrade),
        RIG_TEST(test_a_rebuilt_table_keeps_the_rows_that_refer_to_it),
        RIG_TEST(test_a_migration_that_breaks_a_reference_is_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
