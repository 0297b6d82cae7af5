#include "store/accounts/users.h"

#include "base/id.h"
#include "store/db/query.h"

#define NO_SUCH_USER "There is no account of that name. `sleetgarden user list` shows them."
#define SELECT_USER \
    "SELECT key, id, name, password_hash, is_admin, is_disabled, quota_bytes, used_bytes," \
    " time_zone FROM users"

/* clang-format off */
/* Bytes that guests have announced but not sent do not count against the account's quota, here as
 * in store/ingest/reservations.c. */
#define UNSENT_BY_GUESTS \
    "(SELECT coalesce(sum(size_bytes - received_bytes), 0) FROM versions v" \
    " INDEXED BY versions_open_by_owner CROSS JOIN photos p ON p.key = photo_key" \
    " WHERE v.owner_key = users.key AND v.status IN ('uploading', 'transferred')" \
    " AND number = 1 AND guest_name NOT NULL)"
#define USER_JSON \
    "json_object('id', id, 'username', name, 'admin', " JSON_BOOL("is_admin") "," \
    " 'disabled', " JSON_BOOL("is_disabled") ", 'hasPassword', " JSON_BOOL("password_hash NOT NULL") "," \
    " 'hasSecondFactor', " JSON_BOOL("key IN (SELECT user_key FROM second_factors)") "," \
    " 'quotaBytes', quota_bytes, 'usedBytes', used_bytes - " UNSENT_BY_GUESTS ", 'createdAt', rfc3339(created_ms))"
/* clang-format on */

bool users_insert(struct db *db, struct user *user, struct err *e) {
    user->id = id_new(db_arena(db));
    return query_int(QUERY(db,
                           "INSERT INTO users (id, name, password_hash, is_admin, created_ms)"
                           " VALUES (?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING RETURNING key",
                           TEXT(user->id), TEXT(user->name), TEXT(user->password_hash),
                           INT(user->is_admin), NOW(db)),
                     &user->key, e) &&
           (user->key || fail(e, ERR_CONFLICT, "An account named %s exists already.", user->name));
}

bool users_save(struct db *db, const struct user *user, struct err *e) {
    return RUN(db, e,
               "UPDATE users SET password_hash = ?, is_admin = ?, is_disabled = ?, quota_bytes = ?,"
               " time_zone = ? WHERE key = ?",
               TEXT(user->password_hash), INT(user->is_admin), INT(user->is_disabled),
               INT_IF(user->quota_bytes != NO_QUOTA, user->quota_bytes), TEXT(user->time_zone),
               INT(user->key));
}

bool users_delete(struct db *db, const struct user *user, struct err *e) {
    return RUN(db, e, "DELETE FROM users WHERE key = ?", INT(user->key)) &&
           RUN(db, e, "DELETE FROM month_counts WHERE owner_key = ?", INT(user->key));
}

static bool read_user(struct query q, struct user *user, struct err *e) {
    if (query_next(&q)) {
        user->key = col_int(&q);
        user->id = col_text(&q);
        user->name = col_text(&q);
        user->password_hash = col_text(&q);
        user->is_admin = col_int(&q);
        user->is_disabled = col_int(&q);
        user->quota_bytes = col_int_or(&q, NO_QUOTA);
        user->used_bytes = col_int(&q);
        user->time_zone = col_text(&q);
    }
    return query_close_one(&q, NO_SUCH_USER, e);
}

bool users_find(struct db *db, int64_t key, struct user *user, struct err *e) {
    return read_user(QUERY(db, SELECT_USER " WHERE key = ?", INT(key)), user, e);
}

bool users_find_named(struct db *db, const char *name, struct user *user, struct err *e) {
    return read_user(QUERY(db, SELECT_USER " WHERE name = ?", TEXT(name)), user, e);
}

bool users_exist(struct db *db, bool *exist, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM users"), exist, e);
}

bool users_has_other_admin(struct db *db, int64_t key, bool *has, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1 FROM users WHERE is_admin AND NOT is_disabled AND key != ?", INT(key)),
        has, e);
}

bool users_has_files(struct db *db, int64_t key, bool *has, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1 FROM versions WHERE owner_key = ? AND storage_key NOT NULL", INT(key)),
        has, e);
}

bool users_to_json(struct db *db, const struct user *user, json_t **json, struct err *e) {
    return query_json(QUERY(db, "SELECT " USER_JSON " FROM users WHERE key = ?", INT(user->key)),
                      NO_SUCH_USER, json, e);
}

bool users_list(struct db *db, struct page *page, struct err *e) {
    return query_page(QUERY(db, "SELECT key, " USER_JSON " FROM users WHERE key > ? ORDER BY key",
                            INT(page->cursor)),
                      page, e);
}

bool users_list_others(struct db *db, int64_t key, struct page *page, struct err *e) {
    return query_page(QUERY(db,
                            "SELECT key, json_object('name', name) FROM users"
                            " WHERE key > ? AND key != ? AND NOT is_disabled ORDER BY key",
                            INT(page->cursor), INT(key)),
                      page, e);
}
