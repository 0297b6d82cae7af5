#include "store/db/integrity.h"

#include <unistd.h>

#include "base/buffer.h"
#include "base/text.h"
#include "store/db/connection.h"
#include "store/db/query.h"
#include "store/db/store.h"

#define STEPS_BETWEEN_CANCEL_CHECKS 1000

/* If there is no write-ahead log, nobody has the database open, and it is opened as immutable. An
 * ordinary reader would create a log and leave it behind, and would fail on a read-only disk. */
struct db *inspection_open(const char *folder, struct arena *arena, struct err *e) {
    const char *path = arena_printf(arena, "%s/" STORE_FILE, folder);
    struct buffer uri = {0};
    buffer_add_text(&uri, "file:");
    for (const char *at = path; *at; at++) buffer_printf(&uri, "%%%02x", (unsigned char)*at);
    if (access(arena_printf(arena, "%s-wal", path), F_OK) != 0) {
        buffer_add_text(&uri, "?immutable=1");
    }
    struct db *db = db_open(uri.bytes, false, e);
    buffer_release(&uri);
    if (!db) return NULL;
    db_act_for(db, arena, NULL);
    db_read_clocks(db);
    return db;
}

void inspection_close(struct db *db) {
    db_close(db);
}

static int is_set(void *flag) {
    return *(atomic_bool *)flag;
}

static bool expect_ok(struct query q, struct err *e) {
    const char *verdict = query_next(&q) ? col_text(&q) : "ok";
    if (!text_equal(verdict, "ok")) db_note_damage(q.db);
    return query_close(&q, e);
}

static bool check_pages(struct db *db, struct err *e) {
    for (const char *table = ""; table && !*db->is_damaged;) {
        struct query q = QUERY(db,
                               "SELECT min(name) FROM sqlite_schema"
                               " WHERE type = 'table' AND rootpage > 0 AND name > ?",
                               TEXT(table));
        table = query_next(&q) ? col_text(&q) : NULL;
        if (!query_close(&q, e)) return false;
        if (table && !expect_ok(QUERY(db, "SELECT * FROM pragma_quick_check(?)", TEXT(table)), e))
            return false;
    }
    return true;
}

enum integrity integrity_check(const char *folder, enum integrity_depth depth,
                               atomic_bool *is_cancelled) {
    struct arena arena = {0};
    struct err e;
    atomic_bool is_damaged = false;
    struct db *db = inspection_open(folder, &arena, &e);
    bool has_ended = false;
    if (db) {
        db->is_damaged = &is_damaged;
        if (is_cancelled)
            sqlite3_progress_handler(db->handle, STEPS_BETWEEN_CANCEL_CHECKS, is_set, is_cancelled);
        has_ended = depth == CHECK_PAGES ? check_pages(db, &e)
                                         : expect_ok(QUERY(db, "PRAGMA integrity_check(1)"), &e);
    } else {
        is_damaged = text_after(e.text, DB_DAMAGED);
    }
    inspection_close(db);
    arena_release(&arena);
    if (is_cancelled && *is_cancelled) return INTEGRITY_UNKNOWN;
    if (is_damaged) return INTEGRITY_DAMAGED;
    return has_ended ? INTEGRITY_VALID : INTEGRITY_UNKNOWN;
}
