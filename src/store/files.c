#include "store/files.h"

#include "store/query.h"

bool files_add_original(struct db *db, const char *sha256, int64_t size_bytes, struct err *e) {
    return RUN(db, e, "INSERT INTO blobs VALUES (?, ?) ON CONFLICT DO NOTHING", TEXT(sha256),
               INT(size_bytes));
}

/* The key of an original ends in its hash. */
bool files_is_referenced(struct db *db, const char *storage_key, bool *is_referenced,
                         struct err *e) {
    return query_exists(
        QUERY(
            db,
            "SELECT 1 FROM versions WHERE storage_key = ?1 AND storage_key GLOB 'quarantine/*'"
            " UNION ALL SELECT 1 FROM versions WHERE sha256 = substr(?1, -64) AND storage_key = ?1"
            " UNION ALL SELECT 1 FROM renditions WHERE storage_key = ?1",
            TEXT(storage_key)),
        is_referenced, e);
}

bool tombstones_insert(struct db *db, const char *storage_key, const char *sha256, struct err *e) {
    return RUN(db, e, "INSERT INTO tombstones (storage_key, sha256) VALUES (?, ?)",
               TEXT(storage_key), TEXT(sha256));
}

bool tombstones_include(struct db *db, const char *storage_key, bool *is_included, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1 FROM tombstones WHERE storage_key = ?", TEXT(storage_key)), is_included,
        e);
}

/* Jobs write only outside quarantine, so a file inside it needs no pin. */
bool tombstones_list(struct db *db, struct tombstone *list, size_t most, size_t *count,
                     struct err *e) {
    struct query q = QUERY(db, "SELECT key, storage_key FROM tombstones t"
                               " WHERE storage_key GLOB 'quarantine/*' OR NOT EXISTS ("
                               "   SELECT 1 FROM versions v CROSS JOIN inbox ON version_key = v.key"
                               "   WHERE v.sha256 = t.sha256 AND state = 'running')");
    for (*count = 0; *count < most && query_next(&q); ++*count) {
        list[*count].key = col_int(&q);
        list[*count].storage_key = col_text(&q);
    }
    return query_close(&q, e);
}

bool tombstones_delete(struct db *db, const struct tombstone *tombstone, bool was_unlinked,
                       struct err *e) {
    return RUN(db, e, "DELETE FROM tombstones WHERE key = ?", INT(tombstone->key)) &&
           (!was_unlinked ||
            RUN(db, e, "DELETE FROM blobs WHERE sha256 = substr(?1, -64) AND ?1 GLOB 'originals/*'",
                TEXT(tombstone->storage_key)));
}
