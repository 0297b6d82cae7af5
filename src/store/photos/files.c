#include "store/photos/files.h"

#include <string.h>

#include "base/text.h"
#include "store/db/query.h"

/* Bytes that the bucket already has wait to be sent again. If their `replicatedAt` came at once, it
 * would tell the sender that someone else has them. */
bool files_add_original(struct db *db, const char *sha256, int64_t size_bytes, struct err *e) {
    return RUN(db, e,
               "INSERT INTO blobs (sha256, size_bytes, waiting_ms, used_ms) VALUES (?1, ?2, ?3, ?3)"
               " ON CONFLICT DO UPDATE SET waiting_ms = coalesce(waiting_ms, ?3), used_ms = ?3",
               TEXT(sha256), INT(size_bytes), NOW(db));
}

/* The key of an original ends in its hash. */
bool files_is_referenced(struct db *db, const char *storage_key, bool *is_referenced,
                         struct err *e) {
    return query_exists(
        QUERY(
            db,
            "SELECT 1 FROM versions WHERE storage_key = ?1 AND storage_key GLOB 'quarantine/*'"
            " UNION ALL SELECT 1 FROM versions WHERE sha256 = substr(?1, -64) AND storage_key = ?1"
            " UNION ALL SELECT 1 FROM chunks WHERE storage_key = ?1"
            " UNION ALL SELECT 1 FROM renditions WHERE storage_key = ?1"
            " UNION ALL SELECT 1 FROM cached_files WHERE storage_key = ?1",
            TEXT(storage_key)),
        is_referenced, e);
}

static bool read_keys(struct query q, struct key_list *list, struct err *e) {
    while (query_next(&q)) {
        if (list->count == list->capacity) {
            list->capacity = 2 * list->capacity + 64;
            const char **keys = ARENA_ARRAY(db_arena(q.db), const char *, list->capacity);
            if (list->count > 0) memcpy(keys, list->keys, list->count * sizeof *keys);
            list->keys = keys;
        }
        list->keys[list->count++] = col_text(&q);
    }
    return query_close(&q, e);
}

bool files_list_shard(struct db *db, int shard, struct key_list *list, struct err *e) {
    char digits[3];
    text_to_hex(digits, &(uint8_t){(uint8_t)shard}, 1);
    return read_keys(QUERY(db,
                           "SELECT storage_key FROM versions WHERE sha256 BETWEEN ?1 AND ?1 || 'g'"
                           " AND storage_key GLOB 'originals/*' UNION ALL"
                           " SELECT storage_key FROM renditions"
                           " WHERE storage_key BETWEEN 'thumbs/' || ?1 AND 'thumbs/' || ?1 || '0'"
                           " UNION ALL SELECT storage_key FROM cached_files"
                           " WHERE storage_key BETWEEN 'cache/' || ?1 AND 'cache/' || ?1 || '0'",
                           TEXT(digits)),
                     list, e);
}

bool files_list_quarantine(struct db *db, struct key_list *list, struct err *e) {
    return read_keys(QUERY(db,
                           "SELECT storage_key FROM versions WHERE storage_key GLOB 'quarantine/*'"
                           " UNION ALL SELECT storage_key FROM chunks"),
                     list, e);
}

bool files_list_orphans(struct db *db, struct key_list *list, struct err *e) {
    return read_keys(QUERY(db, "SELECT storage_key FROM tombstones t WHERE is_stray"), list, e);
}
