#include "store/db/migrate.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/failpoint.h"
#include "base/log.h"
#include "base/text.h"
#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/db/upgrade_snapshot.h"

#define FOLDER "data/migrations/"

static const struct embedded *migration(int64_t version) {
    for (const struct embedded *file = embedded_files; file->name; file++) {
        const char *name = text_after(file->name, FOLDER);
        if (name && strtoll(name, NULL, 10) == version) return file;
    }
    return NULL;
}

static int64_t first_unknown_version(void) {
    int64_t version = 1;
    while (migration(version)) version++;
    return version;
}

static bool check_applied(struct db *db, int64_t *applied, struct err *e) {
    bool ok = true;
    struct query q = QUERY(db, "SELECT version, checksum FROM schema_migrations ORDER BY 1 DESC");
    while (ok && query_next(&q)) {
        int64_t version = col_int(&q);
        const struct embedded *file = migration(version);
        *applied = LARGER(*applied, version);
        if (!file) {
            ok = fail(e, ERR_CONFLICT,
                      "the database is from a newer release (it has migration %lld) and was left "
                      "untouched; run that release or a later one, or go back to the "
                      "snapshot " UPGRADE_SNAPSHOT_FILE " as docs/admin/upgrading.md describes",
                      (long long)version, (long long)first_unknown_version());
        } else if (!text_equal(col_text(&q), file->sha256)) {
            ok = fail(e, ERR_CONFLICT,
                      "the checksum of migration %lld differs from the one that made this "
                      "database, which was left untouched; run an unmodified release",
                      (long long)version);
        }
    }
    return query_close(&q, e) && ok &&
           (q.rows == *applied ||
            fail(e, ERR_CONFLICT, "the database's list of migrations has a gap; restore a backup"));
}

/* Checks that the database is ours or empty. Other programs have a table named schema_migrations
 * too, but not with our columns. */
static bool check_origin(struct db *db, int64_t *applied, struct err *e) {
    bool has_tables = false;
    bool is_ours = false;
    if (!query_exists(QUERY(db, "SELECT 1 FROM sqlite_schema"), &has_tables, e) ||
        !query_exists(QUERY(db, "SELECT 1 FROM pragma_table_info('schema_migrations')"
                                " WHERE name = 'applied_ms'"),
                      &is_ours, e)) {
        return false;
    }
    if (is_ours) return check_applied(db, applied, e);
    return !has_tables || fail(e, ERR_CONFLICT, "the database is not Sleetgarden's");
}

static bool use_write_ahead_log(struct db *db, struct err *e) {
    struct query q = QUERY(db, "PRAGMA journal_mode = WAL");
    bool is_wal = query_next(&q) && text_equal(col_text(&q), "wal");
    return query_close(&q, e) &&
           (is_wal || fail(e, ERR_IO,
                           "this file system cannot hold an SQLite write-ahead log; "
                           "put the data folder on a local disk"));
}

static bool count_broken_references(struct db *db, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*) FROM pragma_foreign_key_check"), count, e);
}

/* References that were broken before are for `fsck` to report, and do not stop an upgrade. */
static bool run_and_check(struct db *db, const char *script, int64_t *broken, struct err *e) {
    int64_t before = *broken;
    return db_run_script(db, script, e) && count_broken_references(db, broken, e) &&
           (*broken <= before ||
            fail(e, ERR_CONFLICT, "it would leave rows that refer to rows that are gone"));
}

/* Foreign keys are off during a migration. A table is changed by copying it and dropping the old
 * one, and with them on, that drop would delete every row that refers to the table. SQLite ignores
 * the pragma inside a transaction. */
bool migration_apply(struct db *db, int64_t version, const struct embedded *file, int64_t *broken,
                     struct err *e) {
    const char *name = file->name + strlen(FOLDER);
    bool ok = db_run_script(db,
                            "PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE;"
                            " CREATE TABLE IF NOT EXISTS schema_migrations ("
                            " version INTEGER PRIMARY KEY, name TEXT NOT NULL,"
                            " checksum TEXT NOT NULL, applied_ms INTEGER NOT NULL) STRICT",
                            e) &&
              run_and_check(db, file->bytes, broken, e) &&
              RUN(db, e, "INSERT INTO schema_migrations VALUES (?, ?, ?, ?)", INT(version),
                  TEXT(name), TEXT(file->sha256), NOW(db)) &&
              SYS("db.migrate", 0, e) && db_run_script(db, "COMMIT", e);
    db_roll_back(db);
    if (!ok) return fail(e, e->code, "migration %s failed and was undone: %s", name, e->text);
    if (!db_run_script(db, "PRAGMA foreign_keys = ON", e)) return false;
    LOG(LOG_DEBUG, "migration applied", LOG_TEXT("name", name));
    return true;
}

bool migrations_find_pending(struct db *db, int64_t *version, struct err *e) {
    if (!query_int(QUERY(db, "SELECT max(version) + 1 FROM schema_migrations"), version, e))
        return false;
    if (!migration(*version)) *version = 0;
    return true;
}

bool migrations_apply_from(struct db *db, int64_t version, struct err *e) {
    int64_t broken = 0;
    if (migration(version) && !count_broken_references(db, &broken, e)) return false;
    for (const struct embedded *file; (file = migration(version)); version++) {
        if (!migration_apply(db, version, file, &broken, e)) return false;
    }
    return true;
}

bool migrate(struct db *db, struct err *e) {
    int64_t version = 0;
    if (!check_origin(db, &version, e)) {
        sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        return false;
    }
    if (!use_write_ahead_log(db, e)) return false;
    if (version > 0 && migration(version + 1) && !upgrade_snapshot_take(db, version + 1, e))
        return false;
    return migrations_apply_from(db, version + 1, e);
}

bool migrations_to_json(struct db *db, json_t **list, struct err *e) {
    return query_json(QUERY(db, "SELECT json_group_array(json_object('version', version,"
                                " 'name', name, 'appliedAt', rfc3339(applied_ms)))"
                                " FROM schema_migrations"),
                      "", list, e);
}
