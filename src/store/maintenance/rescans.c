#include "store/maintenance/rescans.h"

#include "store/photos/version_row.h"

#define CAN_BE_BLOCKED "v.status IN ('scanned', 'ready', 'failed', 'superseded')"

bool rescans_find(struct db *db, struct rescan *rescan, struct err *e) {
    *rescan = (struct rescan){0};
    struct query q = QUERY(db, "SELECT key, is_automatic, last_sha256, files, infected, failed,"
                               " started_ms, ended_ms FROM rescans WHERE key > 0");
    if (query_next(&q)) {
        rescan->key = col_int(&q);
        rescan->is_automatic = col_int(&q);
        rescan->last_sha256 = col_text(&q);
        rescan->files = col_int(&q);
        rescan->infected = col_int(&q);
        rescan->failed = col_int(&q);
        rescan->started_ms = col_int(&q);
        rescan->ended_ms = col_int(&q);
    }
    return query_close_one(&q, "There is no such rescan.", e);
}

bool rescans_begin(struct db *db, bool is_automatic, struct err *e) {
    return RUN(db, e, "DELETE FROM rescans") &&
           RUN(db, e, "INSERT INTO rescans (is_automatic, started_ms) VALUES (?, ?)",
               INT(is_automatic), NOW(db));
}

bool rescans_save(struct db *db, const struct rescan *rescan, struct err *e) {
    return RUN(db, e,
               "UPDATE rescans SET last_sha256 = ?, files = ?, infected = ?, failed = ?,"
               " ended_ms = nullif(?, 0) WHERE key = ?",
               TEXT(rescan->last_sha256), INT(rescan->files), INT(rescan->infected),
               INT(rescan->failed), INT(rescan->ended_ms), INT(rescan->key));
}

static bool read_version(struct query q, struct version *v, struct err *e) {
    *v = (struct version){0};
    if (query_next(&q)) col_version(&q, v);
    return query_close(&q, e);
}

bool rescans_next_file(struct db *db, const char *sha256, struct version *v, struct err *e) {
    return read_version(QUERY(db,
                              SELECT_VERSION
                              " WHERE v.sha256 > ? AND " CAN_BE_BLOCKED
                              " AND v.reason IS NOT 'payload_missing' ORDER BY v.sha256",
                              TEXT(sha256)),
                        v, e);
}

bool rescans_next_copy(struct db *db, const char *sha256, int64_t after_key, struct version *v,
                       struct err *e) {
    return read_version(QUERY(db,
                              SELECT_VERSION
                              " WHERE v.sha256 = ? AND +v.key > ? AND " CAN_BE_BLOCKED
                              " ORDER BY +v.key",
                              TEXT(sha256), INT(after_key)),
                        v, e);
}
