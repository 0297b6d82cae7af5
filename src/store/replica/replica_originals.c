#include "store/replica/replica_originals.h"

#include "base/text.h"
#include "store/db/query.h"
#include "store/queue/changes.h"

#define SELECT_ORIGINAL \
    "SELECT sha256, size_bytes, waiting_ms NOT NULL, is_replicated, is_evicted FROM blobs"
#define IS_SET_ASIDE "waiting_ms IS NULL AND NOT is_replicated"
#define IS_CLEAN "v.storage_key GLOB 'originals/*' AND v.status != 'blocked'"

static void col_original(struct query *q, struct original *original) {
    TEXT_COPY(original->sha256.hex, col_text(q));
    original->size_bytes = col_int(q);
    original->is_waiting = col_int(q);
    original->is_replicated = col_int(q);
    original->is_evicted = col_int(q);
}

static bool read_originals(struct query q, struct original_list *list, struct err *e) {
    list->items = ARENA_ARRAY(db_arena(q.db), struct original, list->most);
    for (list->count = 0; list->count < list->most && query_next(&q); list->count++)
        col_original(&q, &list->items[list->count]);
    return query_close(&q, e);
}

bool originals_find(struct db *db, const char *sha256, struct original *original, struct err *e) {
    *original = (struct original){0};
    struct query q = QUERY(db, SELECT_ORIGINAL " WHERE sha256 = ?", TEXT(sha256));
    if (query_next(&q)) col_original(&q, original);
    return query_close_one(&q, "there is no such original", e);
}

bool originals_list_waiting(struct db *db, struct original_list *list, struct err *e) {
    return read_originals(
        QUERY(db, SELECT_ORIGINAL " WHERE waiting_ms NOT NULL ORDER BY waiting_ms DESC"), list, e);
}

bool originals_are_arriving(struct db *db, bool *are_arriving, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM inbox INDEXED BY inbox_running"
                              " CROSS JOIN versions v ON v.key = version_key"
                              " WHERE state = 'running' AND v.status IN ('scanning', 'scanned')"),
                        are_arriving, e);
}

bool originals_list_after(struct db *db, const char *sha256, struct original_list *list,
                          struct err *e) {
    return read_originals(
        QUERY(db, SELECT_ORIGINAL " WHERE sha256 > ? ORDER BY sha256", TEXT(sha256)), list, e);
}

bool originals_walk(struct db *db, hash_visitor *visit, void *context, struct err *e) {
    struct arena before = *db_arena(db);
    struct query q = QUERY(db, "SELECT sha256 FROM blobs ORDER BY sha256");
    while (query_next(&q)) {
        visit(context, col_text(&q));
        arena_rewind(db_arena(db), before);
    }
    return query_close(&q, e);
}

bool originals_find_clean_version(struct db *db, const char *sha256, int64_t *version_key,
                                  const char **photo_id, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT v.key, p.id FROM versions v CROSS JOIN photos p"
                           " ON p.key = v.photo_key WHERE v.sha256 = ? AND " IS_CLEAN,
                           TEXT(sha256));
    if (query_next(&q)) {
        *version_key = col_int(&q);
        *photo_id = col_text(&q);
    }
    return query_close_one(&q, "no clean photo has this original", e);
}

/* Tells open pages of the photos that are about to get their `replicatedAt`. */
static bool note_changes(struct db *db, const char *sha256, struct err *e) {
    struct query q =
        QUERY(db,
              "SELECT photo_key FROM versions v WHERE sha256 = ? AND " IS_CLEAN
              " AND NOT EXISTS (SELECT 1 FROM replicated_versions WHERE version_key = v.key)",
              TEXT(sha256));
    bool ok = true;
    while (ok && query_next(&q)) ok = changes_note_photo_privately(db, col_int(&q), e);
    return query_close(&q, ok ? e : &(struct err){0}) && ok;
}

bool originals_mark_replicated(struct db *db, const char *sha256, struct err *e) {
    return note_changes(db, sha256, e) &&
           RUN(db, e,
               "UPDATE blobs SET is_replicated = true, waiting_ms = NULL,"
               " covered_from = (SELECT coalesce(max(key), 0) + 1 FROM replica_snapshots)"
               " WHERE sha256 = ?",
               TEXT(sha256)) &&
           RUN(db, e,
               "INSERT OR IGNORE INTO replicated_versions SELECT key, ? FROM versions"
               " WHERE sha256 = ? AND storage_key GLOB 'originals/*'",
               NOW(db), TEXT(sha256));
}

bool originals_set_aside(struct db *db, const char *sha256, struct err *e) {
    return RUN(db, e, "UPDATE blobs SET waiting_ms = NULL WHERE sha256 = ?", TEXT(sha256));
}

bool originals_mark_unreplicated(struct db *db, const char *sha256, struct err *e) {
    return RUN(db, e,
               "UPDATE blobs SET is_replicated = false, waiting_ms = coalesce(waiting_ms, ?)"
               " WHERE sha256 = ?",
               NOW(db), TEXT(sha256)) &&
           RUN(db, e,
               "DELETE FROM replicated_versions"
               " WHERE version_key IN (SELECT key FROM versions WHERE sha256 = ?)",
               TEXT(sha256));
}

bool originals_mark_all_unreplicated(struct db *db, struct err *e) {
    return RUN(db, e, "UPDATE blobs SET is_replicated = false, waiting_ms = ? WHERE is_replicated",
               NOW(db)) &&
           RUN(db, e, "DELETE FROM replicated_versions");
}

bool originals_retry_set_aside(struct db *db, struct err *e) {
    return RUN(db, e,
               "UPDATE blobs INDEXED BY blobs_set_aside SET waiting_ms = ? WHERE " IS_SET_ASIDE,
               NOW(db));
}

bool originals_oldest_waiting(struct db *db, int64_t *since_ms, struct err *e) {
    return query_int(QUERY(db, "SELECT min(waiting_ms) FROM blobs WHERE waiting_ms NOT NULL"),
                     since_ms, e);
}

bool originals_count_waiting(struct db *db, int64_t *count, int64_t *size_bytes, struct err *e) {
    struct query q =
        QUERY(db, "SELECT count(*), sum(size_bytes) FROM blobs WHERE waiting_ms NOT NULL");
    if (query_next(&q)) {
        *count = col_int(&q);
        *size_bytes = col_int(&q);
    }
    return query_close(&q, e);
}

bool originals_count_unsendable(struct db *db, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*) FROM blobs INDEXED BY blobs_set_aside"
                               " WHERE " IS_SET_ASIDE " AND EXISTS (SELECT 1 FROM versions v"
                               " WHERE v.sha256 = blobs.sha256 AND " IS_CLEAN ")"),
                     count, e);
}

bool originals_replicated_at(struct db *db, int64_t version_key, int64_t *at_ms, struct err *e) {
    return query_int(
        QUERY(db, "SELECT at_ms FROM replicated_versions WHERE version_key = ?", INT(version_key)),
        at_ms, e);
}

bool deletions_list_after(struct db *db, const char *sha256, struct original_list *list,
                          struct err *e) {
    struct query q = QUERY(
        db, "SELECT sha256 FROM replica_deletions WHERE sha256 > ? ORDER BY sha256", TEXT(sha256));
    list->items = ARENA_ARRAY(db_arena(db), struct original, list->most);
    for (list->count = 0; list->count < list->most && query_next(&q); list->count++)
        TEXT_COPY(list->items[list->count].sha256.hex, col_text(&q));
    return query_close(&q, e);
}

bool deletions_has(struct db *db, const char *sha256, bool *has, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM replica_deletions WHERE sha256 = ?1 AND NOT EXISTS"
                              " (SELECT 1 FROM versions WHERE sha256 = ?1"
                              "  AND storage_key GLOB 'originals/*')",
                              TEXT(sha256)),
                        has, e);
}

bool deletions_delete(struct db *db, const char *sha256, struct err *e) {
    return RUN(db, e, "DELETE FROM replica_deletions WHERE sha256 = ?", TEXT(sha256));
}
