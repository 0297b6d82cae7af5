#include "store/photos/cached_files.h"

#include "store/db/query.h"

#define NEWEST_KEY "(SELECT max(key) FROM cached_files)"

bool cached_files_find(struct db *db, const char *storage_key, struct blob *file, struct err *e) {
    *file = (struct blob){0};
    struct query q =
        QUERY(db, "SELECT storage_key, sha256, size_bytes FROM cached_files WHERE storage_key = ?",
              TEXT(storage_key));
    if (query_next(&q)) {
        file->key = col_text(&q);
        file->sha256 = col_text(&q);
        file->size_bytes = col_int(&q);
    }
    return query_close_one(&q, "That file is not in the cache.", e);
}

bool cached_files_insert(struct db *db, int64_t version_key, struct blob file, struct err *e) {
    return RUN(db, e,
               "INSERT INTO cached_files (storage_key, version_key, sha256, size_bytes)"
               " VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET sha256 = ?3, size_bytes = ?4",
               TEXT(file.key), INT(version_key), TEXT(file.sha256), INT(file.size_bytes)) &&
           cached_files_touch(db, file.key, e);
}

bool cached_files_touch(struct db *db, const char *storage_key, struct err *e) {
    return RUN(db, e,
               "UPDATE cached_files SET key = " NEWEST_KEY " + 1"
               " WHERE storage_key = ? AND key < " NEWEST_KEY,
               TEXT(storage_key));
}

bool cached_files_sum(struct db *db, int64_t *size_bytes, struct err *e) {
    return query_int(QUERY(db, "SELECT coalesce(sum(size_bytes), 0) FROM cached_files"), size_bytes,
                     e);
}

bool cached_files_drop_oldest(struct db *db, int64_t *size_bytes, struct err *e) {
    struct query q = QUERY(db, "DELETE FROM cached_files"
                               " WHERE key = (SELECT min(key) FROM cached_files)"
                               " RETURNING size_bytes");
    *size_bytes = query_next(&q) ? col_int(&q) : 0;
    return query_close(&q, e);
}
