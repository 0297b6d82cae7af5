#include "store/sessions.h"

#include "store/query.h"

bool sessions_insert(struct db *db, const char *hash, int64_t user_key, int64_t lifetime_ms,
                     struct err *e) {
    return RUN(db, e,
               "INSERT INTO sessions (hash, user_key, created_ms, expires_steady)"
               " VALUES (?, ?, ?, ?)",
               TEXT(hash), INT(user_key), NOW(db), INT(db_steady_ms(db) + lifetime_ms));
}

bool sessions_find(struct db *db, const char *hash, int64_t *user_key, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT user_key FROM sessions WHERE hash = ? AND expires_steady > ?",
                           TEXT(hash), STEADY(db)),
                     user_key, e);
}

bool sessions_delete(struct db *db, const char *hash, struct err *e) {
    return RUN(db, e, "DELETE FROM sessions WHERE hash = ?", TEXT(hash));
}

bool sessions_delete_all_of(struct db *db, int64_t user_key, struct err *e) {
    return RUN(db, e, "DELETE FROM sessions WHERE user_key = ?", INT(user_key));
}
