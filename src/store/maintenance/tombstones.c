#include "store/maintenance/tombstones.h"

#include "store/db/query.h"

bool tombstones_insert(struct db *db, const char *storage_key, const char *sha256, struct err *e) {
    return RUN(db, e, "INSERT INTO tombstones (storage_key, sha256) VALUES (?, ?)",
               TEXT(storage_key), TEXT(sha256));
}

bool tombstones_insert_orphan(struct db *db, const char *storage_key, struct err *e) {
    return RUN(db, e, "INSERT INTO tombstones (storage_key, is_stray) VALUES (?, true)",
               TEXT(storage_key));
}

bool tombstones_has(struct db *db, const char *storage_key, bool *has, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1 FROM tombstones WHERE storage_key = ?", TEXT(storage_key)), has, e);
}

bool tombstones_remember(struct db *db, const char *storage_key, struct err *e) {
    return RUN(db, e, "INSERT OR REPLACE INTO empty_graves VALUES (?, ?)", TEXT(storage_key),
               INT(db_steady_ms(db) + DAY_MS));
}

bool tombstones_had(struct db *db, const char *storage_key, bool *had, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1 FROM empty_graves WHERE storage_key = ?", TEXT(storage_key)), had, e);
}

/* A running job pins the files of its bytes. Jobs write only outside quarantine, so a file inside
 * it needs no pin. The join starts from the few running jobs, since thousands of sidecars can have
 * the same bytes. */
bool tombstones_list(struct db *db, struct tombstone *list, size_t most, size_t *count,
                     struct err *e) {
    struct query q =
        QUERY(db, "SELECT storage_key, is_stray FROM tombstones t"
                  " WHERE storage_key GLOB 'quarantine/*' OR NOT EXISTS ("
                  "   SELECT 1 FROM inbox INDEXED BY inbox_running"
                  "   CROSS JOIN versions v ON v.key = version_key CROSS JOIN tombstones same"
                  "   WHERE state = 'running' AND same.storage_key = t.storage_key"
                  "   AND same.sha256 = v.sha256)"
                  " ORDER BY t.key");
    for (*count = 0; *count < most && query_next(&q); ++*count) {
        list[*count].storage_key = col_text(&q);
        list[*count].is_orphan = col_int(&q);
    }
    return query_close(&q, e);
}

bool tombstones_delete(struct db *db, const char *storage_key, bool is_gone, struct err *e) {
    if (!RUN(db, e, "DELETE FROM tombstones WHERE storage_key = ?", TEXT(storage_key)))
        return false;
    if (!is_gone) return true;
    return RUN(db, e,
               "DELETE FROM blobs WHERE sha256 = substr(?1, -64) AND ?1 = printf("
               "'originals/%.2s/%.2s/%s', sha256, substr(sha256, 3), sha256)",
               TEXT(storage_key));
}

bool tombstones_postpone(struct db *db, const char *storage_key, struct err *e) {
    return RUN(db, e,
               "UPDATE tombstones SET key = (SELECT max(key) + 1 FROM tombstones),"
               " failures = failures + 1"
               " WHERE key = (SELECT min(key) FROM tombstones WHERE storage_key = ?)",
               TEXT(storage_key));
}
