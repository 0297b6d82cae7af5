#include "store/accounts/sessions.h"

#include "store/db/query.h"
#include "store/queue/changes.h"

#define ID "substr(hash, 1, 16)"

bool sessions_insert(struct db *db, const struct session *session, int64_t lifetime_ms,
                     int64_t most, struct err *e) {
    if (!RUN(db, e,
             "DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions WHERE user_key = ?"
             " ORDER BY expires_steady DESC LIMIT -1 OFFSET ?)",
             INT(session->user_key), INT(most - 1))) {
        return false;
    }
    return changes_note_credentials(db, session->user_key, e) &&
           RUN(db, e,
               "INSERT INTO sessions (hash, user_key, address, user_agent, created_ms, "
               "expires_steady)"
               " VALUES (?, ?, ?, ?, ?, ?)",
               TEXT(session->hash), INT(session->user_key), TEXT(session->address),
               TEXT(session->user_agent), NOW(db), INT(db_steady_ms(db) + lifetime_ms));
}

bool sessions_find(struct db *db, const char *hash, int64_t *user_key, struct err *e) {
    *user_key = 0;
    struct query q = QUERY(
        db, "SELECT user_key, expires_steady FROM sessions WHERE hash = ? AND expires_steady > ?",
        TEXT(hash), STEADY(db));
    if (query_next(&q)) {
        *user_key = col_int(&q);
        db_rely_until(db, col_int(&q));
    }
    return query_close_one(&q, "There is no such session.", e);
}

bool sessions_delete(struct db *db, const char *hash, struct err *e) {
    int64_t user_key = 0;
    return query_int(
               QUERY(db, "DELETE FROM sessions WHERE hash = ? RETURNING user_key", TEXT(hash)),
               &user_key, e) &&
           changes_note_credentials(db, user_key, e);
}

bool sessions_delete_all_of(struct db *db, int64_t user_key, const char *kept_hash, struct err *e) {
    return RUN(db, e, "DELETE FROM sessions WHERE user_key = ? AND hash IS NOT ?", INT(user_key),
               TEXT(kept_hash)) &&
           changes_note_credentials(db, user_key, e);
}

bool sessions_delete_by_id(struct db *db, int64_t user_key, const char *id, struct err *e) {
    struct query q = QUERY(db, "DELETE FROM sessions WHERE user_key = ? AND " ID " = ? RETURNING 1",
                           INT(user_key), TEXT(id));
    while (query_next(&q)) continue;
    return query_close_one(&q, "You have no session with that id.", e) &&
           changes_note_credentials(db, user_key, e);
}

bool sessions_to_json(struct db *db, int64_t user_key, const char *current_hash, json_t **list,
                      struct err *e) {
    /* clang-format off */
    return query_json(QUERY(db,
        "SELECT json_group_array(json_object('id', " ID ", 'current', " JSON_BOOL("hash = ?") ","
        " 'createdAt', rfc3339(created_ms), 'address', address, 'userAgent', user_agent)) FROM ("
        "   SELECT * FROM sessions WHERE user_key = ? AND expires_steady > ?"
        "   ORDER BY created_ms DESC LIMIT 1000)",
        TEXT(current_hash), INT(user_key), STEADY(db)), "", list, e);
    /* clang-format on */
}
