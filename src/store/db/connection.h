/* The fields of a database connection, and its low-level operations. Private to store/. */
#pragma once

#include <sqlite3.h>
#include <stdatomic.h>

#include "store/db/db.h"

#define STATEMENT_SLOTS 1024
#define DB_DAMAGED "the database is damaged" /* how the text of such an error starts */

struct db {
    sqlite3 *handle;
    atomic_bool *is_damaged; /* set when SQLite finds damage; may be NULL */

    struct arena *arena;
    const struct cause *cause;
    int64_t now_ms;
    int64_t steady_ms;
    int64_t steady_lead_ms; /* the steady clock minus the monotonic one */
    /* When the step's answer expires, on the monotonic clock; see db_rely_until. */
    int64_t expires_ms;

    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } cache[STATEMENT_SLOTS];
};

struct db *db_open(const char *path, bool writes, struct err *e); /* NULL on failure. */
void db_close(struct db *db);

bool db_add_functions(struct db *db); /* Registers our SQL functions with a new connection. */
void db_read_clocks(struct db *db);
MUST_USE bool db_run_script(struct db *db, const char *sql, struct err *e);
void db_roll_back(struct db *db); /* If a transaction is open. */

void db_note_damage(struct db *db);

/* Turns the connection's last error into `e`, and returns false. */
bool db_fail(struct db *db, struct err *e);
