#include "store/ingest/dav_locks.h"

#include "store/db/query.h"

#define OWNERS_LOCKS " FROM dav_locks WHERE owner_key = ?1 AND +expires_steady > ?2"

bool dav_locks_list(struct db *db, int64_t owner_key, struct dav_lock_list *list, struct err *e) {
    int64_t count = 0;
    *list = (struct dav_lock_list){0};
    if (!query_int(QUERY(db, "SELECT count(*)" OWNERS_LOCKS, INT(owner_key), STEADY(db)), &count,
                   e))
        return false;
    if (count == 0) return true;

    struct query q = QUERY(db,
                           "SELECT token, root, is_folder, is_deep, is_shared, holder, "
                           "expires_steady - ?2" OWNERS_LOCKS,
                           INT(owner_key), STEADY(db));
    list->items = ARENA_ARRAY(db_arena(db), struct dav_lock, count);
    while (list->count < (size_t)count && query_next(&q)) {
        struct dav_lock *lock = &list->items[list->count++];
        lock->token = col_text(&q);
        lock->root = col_text(&q);
        lock->is_folder = col_int(&q);
        lock->is_deep = col_int(&q);
        lock->is_shared = col_int(&q);
        lock->holder = col_text(&q);
        lock->left_ms = col_int(&q);
    }
    return query_close(&q, e);
}

bool dav_locks_save(struct db *db, int64_t owner_key, const struct dav_lock *lock, struct err *e) {
    return RUN(db, e,
               "INSERT INTO dav_locks VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
               " ON CONFLICT DO UPDATE SET expires_steady = excluded.expires_steady",
               TEXT(lock->token), INT(owner_key), TEXT(lock->root), INT(lock->is_folder),
               INT(lock->is_deep), INT(lock->is_shared), TEXT(lock->holder),
               INT(db_steady_ms(db) + lock->left_ms));
}

bool dav_locks_delete(struct db *db, const char *token, struct err *e) {
    return RUN(db, e, "DELETE FROM dav_locks WHERE token = ?", TEXT(token));
}

bool dav_locks_delete_expired(struct db *db, struct err *e) {
    return RUN(db, e, "DELETE FROM dav_locks WHERE expires_steady <= ?", STEADY(db));
}
