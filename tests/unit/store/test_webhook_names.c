/* The webhooks of an older library are named after their hosts, without a secret. */
/* Runs on: sanitizers, disk. */
#include <sqlite3.h>

#include "../testing.h"
#include "base/embedded.h"
#include "base/text.h"

static const char before[] =
    "CREATE TABLE audit (key INTEGER PRIMARY KEY);"
    "CREATE TABLE webhooks (key INTEGER PRIMARY KEY, url TEXT);"
    "INSERT INTO webhooks (url) VALUES ('https://me:hush@example.org/hush?to=a@b/c'),"
    " ('http://[::1]:8123?hush=/'), ('https://example.org'), ('http://nas/@hush')";

static int check_names(UNUSED void *context, UNUSED int count, char **row, UNUSED char **titles) {
    assert_string_equal(row[0], "example.org [::1]:8123 example.org-3 nas");
    return 0;
}

static void test_the_migration_names_each_webhook(UNUSED void **state) {
    const struct embedded *file = embedded_files;
    while (file->name && !text_ends_with(file->name, "_names_and_replies.sql")) file++;
    assert_non_null(file->name);

    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(":memory:", &db), SQLITE_OK);
    const char *scripts[] = {before, file->bytes, "SELECT group_concat(name, ' ') FROM webhooks"};
    for (size_t i = 0; i < COUNT(scripts); i++)
        assert_int_equal(sqlite3_exec(db, scripts[i], check_names, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_migration_names_each_webhook)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
