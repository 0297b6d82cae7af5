#include "store/maintenance/losses.h"

#include "base/text.h"
#include "store/photos/version_row.h"

#define SHOULD_EXIST "reason IS NOT 'payload_missing' AND status != 'blocked'"

static void start_list(struct db *db, size_t most, struct key_list *list) {
    *list = (struct key_list){ARENA_ARRAY(db_arena(db), const char *, most), 0, most};
}

bool losses_sample_originals(struct db *db, size_t most, struct key_list *list, struct err *e) {
    int64_t last_key = 0;
    if (!query_int(QUERY(db, "SELECT max(key) FROM versions"), &last_key, e)) return false;
    start_list(db, most, list);
    int64_t key = 0;
    for (int64_t i = 0; i < (int64_t)most; i++) {
        int64_t from_key = LARGER(key + 1, last_key * i / (int64_t)most);
        struct query q =
            QUERY(db,
                  "SELECT key, storage_key FROM versions WHERE key >= ?"
                  " AND storage_key GLOB 'originals/*' AND " SHOULD_EXIST " ORDER BY key",
                  INT(from_key));
        if (!query_next(&q)) return query_close(&q, e);
        key = col_int(&q);
        const char *storage_key = col_text(&q);
        if (!query_close(&q, e)) return false;
        if (text_index(storage_key, list->keys, list->count) < 0)
            list->keys[list->count++] = storage_key;
    }
    return true;
}

bool losses_sample_quarantine(struct db *db, size_t most, struct key_list *list, struct err *e) {
    start_list(db, most, list);
    struct query q = QUERY(db, "SELECT storage_key FROM versions"
                               " WHERE storage_key GLOB 'quarantine/*' AND " SHOULD_EXIST
                               " AND (status != 'uploading' OR received_bytes > 0)");
    while (list->count < most && query_next(&q)) list->keys[list->count++] = col_text(&q);
    return query_close(&q, e);
}

bool losses_has_blocked_in_quarantine(struct db *db, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM versions"
                                  " WHERE storage_key GLOB 'quarantine/*' AND status = 'blocked'"),
                        has, e);
}

bool losses_count(struct db *db, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*) FROM versions WHERE reason = 'payload_missing'"),
                     count, e);
}

bool losses_list_after(struct db *db, int64_t key, struct version_list *list, struct err *e) {
    return read_versions(
        QUERY(db, SELECT_VERSION " WHERE v.reason = 'payload_missing' AND v.key > ? ORDER BY v.key",
              INT(key)),
        list, e);
}

bool losses_list_unmarked_sharers(struct db *db, const struct version *v, struct version_list *list,
                                  struct err *e) {
    return read_versions(QUERY(db,
                               SELECT_VERSION " WHERE v.sha256 = ? AND v.storage_key = ?"
                                              " AND v.reason IS NOT 'payload_missing'",
                               TEXT(v->sha256), TEXT(v->storage_key)),
                         list, e);
}

bool losses_last_event(struct db *db, int64_t *sequence, struct err *e) {
    return query_int(QUERY(db, "SELECT seq FROM sqlite_sequence WHERE name = 'outbox'"), sequence,
                     e);
}

bool losses_has_tables(struct db *db, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM sqlite_schema"), has, e);
}

bool losses_distrust_tombstones(struct db *db, struct err *e) {
    return RUN(db, e,
               "UPDATE tombstones SET is_stray = true WHERE storage_key NOT GLOB 'thumbs/*'"
               " AND storage_key NOT GLOB 'cache/*'") &&
           RUN(db, e, "DELETE FROM empty_graves");
}
