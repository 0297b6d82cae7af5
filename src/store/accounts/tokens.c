#include "store/accounts/tokens.h"

#include "store/db/query.h"
#include "store/queue/changes.h"

#define NO_SUCH_TOKEN "There is no token with that id."
#define TOKEN_JSON \
    "json_object('id', t.id, 'username', u.name, 'scope', scope, 'name', t.name," \
    " 'createdAt', rfc3339(t.created_ms)) FROM tokens t CROSS JOIN users u ON u.key = user_key"

bool tokens_insert(struct db *db, const struct token *token, struct err *e) {
    return RUN(db, e,
               "INSERT INTO tokens (id, hash, user_key, scope, name, is_device, created_ms)"
               " VALUES (?, ?, ?, ?, ?, ?, ?)",
               TEXT(token->id), TEXT(token->hash), INT(token->user_key),
               TEXT(scope_names[token->scope]), TEXT(token->name), INT(token->is_device),
               NOW(db)) &&
           changes_note_credentials(db, token->user_key, e);
}

bool tokens_find(struct db *db, struct token *token, struct err *e) {
    struct query q = QUERY(db, "SELECT id, user_key, scope, is_device FROM tokens WHERE hash = ?",
                           TEXT(token->hash));
    if (query_next(&q)) {
        token->id = col_text(&q);
        token->user_key = col_int(&q);
        token->scope = COL_NAME(&q, scope_names);
        token->is_device = col_int(&q);
    }
    return query_close_one(&q, "There is no such token.", e);
}

bool tokens_delete(struct db *db, const char *id, int64_t user_key, struct err *e) {
    int64_t holder_key = 0;
    return query_key(
               QUERY(db,
                     "DELETE FROM tokens WHERE id = ? AND ? IN (0, user_key) RETURNING user_key",
                     TEXT(id), INT(user_key)),
               NO_SUCH_TOKEN, &holder_key, e) &&
           changes_note_credentials(db, holder_key, e);
}

bool tokens_to_json(struct db *db, const char *id, json_t **json, struct err *e) {
    return query_json(QUERY(db, "SELECT " TOKEN_JSON " WHERE t.id = ?", TEXT(id)), NO_SUCH_TOKEN,
                      json, e);
}

bool tokens_list(struct db *db, int64_t user_key, struct page *page, struct err *e) {
    return query_page(QUERY(db,
                            "SELECT t.key, " TOKEN_JSON
                            " WHERE t.key > ? AND ? IN (0, user_key) ORDER BY t.key",
                            INT(page->cursor), INT(user_key)),
                      page, e);
}

/* clang-format off */
#define DEVICE_JSON \
    "json_object('id', id, 'name', name, 'createdAt', rfc3339(created_ms)," \
    " 'lastUploadAt', rfc3339(uploaded_ms)," \
    " 'silent', " JSON_BOOL("uploaded_ms NOT NULL AND coalesce(silent_steady <= ?3, true)") ")"
/* clang-format on */

bool tokens_list_devices(struct db *db, int64_t user_key, struct page *page, struct err *e) {
    return query_page(QUERY(db,
                            "SELECT key, " DEVICE_JSON
                            " FROM tokens WHERE key > ?1 AND user_key = ?2"
                            " AND (is_device OR uploaded_ms NOT NULL) ORDER BY key",
                            INT(page->cursor), INT(user_key), STEADY(db)),
                      page, e);
}

bool tokens_note_upload(struct db *db, const char *hash, int64_t patience_ms, struct err *e) {
    return RUN(db, e, "UPDATE tokens SET uploaded_ms = ?, silent_steady = ? WHERE hash = ?",
               NOW(db), INT(db_steady_ms(db) + patience_ms), TEXT(hash));
}

bool tokens_take_silent(struct db *db, struct token *token, struct err *e) {
    struct query q = QUERY(db,
                           "UPDATE tokens SET silent_steady = NULL WHERE key ="
                           " (SELECT key FROM tokens WHERE silent_steady <= ? LIMIT 1)"
                           " RETURNING id, user_key, name",
                           STEADY(db));
    *token = (struct token){0};
    while (query_next(&q)) {
        token->id = col_text(&q);
        token->user_key = col_int(&q);
        token->name = col_text(&q);
    }
    return query_close_one(&q, "No token has gone silent.", e);
}
