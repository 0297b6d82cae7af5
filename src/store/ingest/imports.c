#include "store/ingest/imports.h"

#include "store/photos/version_row.h"

bool imports_mark(struct db *db, int64_t photo_key, const char *fact, bool *is_new, struct err *e) {
    return query_exists(QUERY(db,
                              "INSERT INTO import_marks VALUES (?, ?) ON CONFLICT DO NOTHING"
                              " RETURNING 1",
                              INT(photo_key), TEXT(fact)),
                        is_new, e);
}

bool imports_has_mark(struct db *db, int64_t photo_key, const char *fact, bool *has,
                      struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM import_marks WHERE photo_key = ? AND fact = ?",
                              INT(photo_key), TEXT(fact)),
                        has, e);
}

bool imports_unmark(struct db *db, int64_t photo_key, const char *fact, struct err *e) {
    return RUN(db, e, "DELETE FROM import_marks WHERE photo_key = ? AND fact = ?", INT(photo_key),
               TEXT(fact));
}

bool imports_find_album(struct db *db, int64_t owner_key, const char *title, int64_t *key,
                        struct err *e) {
    return query_key(QUERY(db,
                           "SELECT key FROM import_albums i CROSS JOIN albums ON key = album_key"
                           " WHERE owner_key = ?1 AND i.title = ?2 UNION ALL"
                           " SELECT key FROM albums WHERE owner_key = ?1 AND title = ?2",
                           INT(owner_key), TEXT(title)),
                     "There is no such album.", key, e);
}

bool imports_keep_album(struct db *db, int64_t key, const char *title, struct err *e) {
    return RUN(db, e, "INSERT INTO import_albums VALUES (?, ?) ON CONFLICT DO NOTHING", INT(key),
               TEXT(title));
}

bool imports_find_bytes(struct db *db, int64_t owner_key, const char *sha256, struct version *v,
                        struct err *e) {
    *v = (struct version){0};
    struct query q = QUERY(
        db,
        SELECT_VERSION " WHERE v.sha256 = ? AND v.owner_key = ?"
                       " AND v.status NOT IN ('transferred', 'expired', 'cancelled', 'duplicate')"
                       " ORDER BY v.storage_key IS NULL, p.deleted_ms NOT NULL,"
                       " v.storage_key GLOB 'quarantine/*'",
        TEXT(sha256), INT(owner_key));
    if (query_next(&q)) col_version(&q, v);
    return query_close_one(&q, "There is no such file.", e);
}

bool imports_forget_purge(struct db *db, int64_t owner_key, const char *sha256, struct err *e) {
    return RUN(db, e, "DELETE FROM purged_hashes WHERE owner_key = ? AND sha256 = ?",
               INT(owner_key), TEXT(sha256));
}
