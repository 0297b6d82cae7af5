#include "store/db/connection.h"
#include "model/names/labels.h"

#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "store/search/index.h"

#define BUSY_WAIT_MS 2000 /* only an outside tool, such as the sqlite3 shell, can be in the way */

struct arena *db_arena(struct db *db) {
    return db->arena;
}

const struct cause *db_cause(struct db *db) {
    return db->cause;
}

void db_act_for(struct db *db, struct arena *arena, const struct cause *cause) {
    db->arena = arena;
    db->cause = cause;
}

void db_follow(struct db *db, const char *correlation_id) {
    struct cause *cause = ARENA_NEW(db->arena, struct cause);
    *cause = *db->cause;
    cause->correlation_id = correlation_id;
    db->cause = cause;
}

int64_t db_now_ms(struct db *db) {
    return db->now_ms;
}

int64_t db_steady_ms(struct db *db) {
    return db->steady_ms;
}

int64_t db_wall_of(struct db *db, int64_t steady_ms) {
    return steady_ms - db->steady_ms + db->now_ms;
}

void db_rely_until(struct db *db, int64_t steady_ms) {
    db->expires_ms = SMALLER(db->expires_ms, steady_ms - db->steady_lead_ms);
}

void db_read_clocks(struct db *db) {
    db->expires_ms = INT64_MAX;
    db->now_ms = clock_wall_ms();
    db->steady_ms = clock_monotonic_ms() + db->steady_lead_ms;
}

void db_note_damage(struct db *db) {
    if (db->is_damaged) *db->is_damaged = true;
}

bool db_fail(struct db *db, struct err *e) {
    int code = sqlite3_errcode(db->handle) & 0xff;
    int cause = code == SQLITE_IOERR ? sqlite3_system_errno(db->handle) : 0;
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT) {
        return fail(e, ERR_FULL, "database: the disk is full");
    }
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        db_note_damage(db);
        return fail(e, ERR_IO, DB_DAMAGED " (%s); restore a backup", sqlite3_errmsg(db->handle));
    }
    return fail(e, code == SQLITE_BUSY ? ERR_BUSY : ERR_IO, "database: %s",
                sqlite3_errmsg(db->handle));
}

bool db_run_script(struct db *db, const char *sql, struct err *e) {
    return sqlite3_exec(db->handle, sql, NULL, NULL, NULL) == SQLITE_OK || db_fail(db, e);
}

void db_roll_back(struct db *db) {
    if (!sqlite3_get_autocommit(db->handle)) sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
}

static void sql_rfc3339(sqlite3_context *context, UNUSED int count, sqlite3_value **values) {
    if (sqlite3_value_type(values[0]) == SQLITE_NULL) return;
    struct time_text time = clock_rfc3339(sqlite3_value_int64(values[0]));
    sqlite3_result_text(context, time.text, -1, SQLITE_TRANSIENT); /* NOLINT(performance-*) */
}

/* Turns a list of model/names/labels.h into the text of a JSON array. */
static void sql_labels_json(sqlite3_context *context, UNUSED int count, sqlite3_value **values) {
    const char *list = (const char *)sqlite3_value_text(values[0]);
    if (!list) return;
    json_t *array = json_array();
    for (struct label label; labels_next(&list, &label);) {
        json_array_append_new(array, json_string(label.text));
    }
    sqlite3_result_text(context, json_dumps(array, JSON_COMPACT), -1, free);
    json_decref(array);
}

bool db_add_functions(struct db *db) {
    const int pure = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    return sqlite3_create_function(db->handle, "rfc3339", 1, pure, NULL, sql_rfc3339, NULL, NULL) ==
               SQLITE_OK &&
           sqlite3_create_function(db->handle, "labels_json", 1, pure, NULL, sql_labels_json, NULL,
                                   NULL) == SQLITE_OK &&
           search_add_functions(db);
}

struct db *db_open(const char *path, bool writes, struct err *e) {
    /* Memory statistics would make every allocation take one lock that all threads share. Only the
     * first call has an effect. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    struct db *db = HEAP_NEW(struct db);
    int mode = writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
                      : SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;
    bool ok =
        (sqlite3_open_v2(path, &db->handle, mode | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK &&
         sqlite3_busy_timeout(db->handle, BUSY_WAIT_MS) == SQLITE_OK && db_add_functions(db)) ||
        db_fail(db, e);

    /* The kernel already caches the file, so small caches cost little speed. */
    ok = ok && db_run_script(db,
                             writes ? "PRAGMA cache_size = -1536; PRAGMA temp_store = MEMORY;"
                                      "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON"
                                    : "PRAGMA cache_size = -512; PRAGMA temp_store = MEMORY",
                             e);
    if (ok) return db;
    db_close(db);
    return NULL;
}

void db_close(struct db *db) {
    if (!db) return;
    for (size_t i = 0; i < STATEMENT_SLOTS; i++) sqlite3_finalize(db->cache[i].statement);
    sqlite3_close(db->handle);
    free(db);
}
