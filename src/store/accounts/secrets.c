#include "store/accounts/secrets.h"

#include "store/db/query.h"

static const char *const purpose_names[] = {"invitation",    "reset",         "totp setup",
                                            "identity link", "second factor", "device login"};

/* clang-format off */
#define ID "substr(hash, 1, 16)"
#define IS_OPEN_INVITATION " purpose IN ('invitation', 'reset') AND expires_steady > ?1"
#define INVITATION_JSON \
    "json_object('id', " ID ", 'name', name, 'admin', " JSON_BOOL("is_admin") "," \
    " 'quota', quota_bytes, 'resets', " JSON_BOOL("purpose = 'reset'") "," \
    " 'expiresAt', rfc3339(expires_steady - ?1 + ?2))"
/* clang-format on */

bool secrets_insert(struct db *db, const struct secret *s, struct err *e) {
    const char *purpose = purpose_names[s->purpose];
    return RUN(db, e, "DELETE FROM secrets WHERE purpose = ? AND (user_key = ? OR name = ?)",
               TEXT(purpose), INT(s->user_key), TEXT(s->name)) &&
           RUN(db, e,
               "INSERT OR REPLACE INTO secrets (hash, purpose, user_key, maker_key, name, value,"
               " quota_bytes, is_admin, expires_steady)"
               " VALUES (?, ?, nullif(?, 0), nullif(?, 0), ?, ?, ?, ?, ?)",
               TEXT(s->hash), TEXT(purpose), INT(s->user_key), INT(s->maker_key), TEXT(s->name),
               TEXT(s->value), INT_IF(s->quota_bytes != NO_QUOTA, s->quota_bytes), INT(s->is_admin),
               INT(s->expires_steady_ms));
}

bool secrets_find(struct db *db, const char *hash, unsigned purposes, struct secret *s,
                  struct err *e) {
    *s = (struct secret){0};
    struct query q =
        QUERY(db,
              "SELECT purpose, user_key, maker_key, name, value, quota_bytes, is_admin,"
              " expires_steady FROM secrets WHERE hash = ? AND expires_steady > ?",
              TEXT(hash), STEADY(db));
    bool has_row = query_next(&q);
    enum secret_purpose purpose = has_row ? COL_NAME(&q, purpose_names) : 0;
    if (has_row && (purposes & SECRET_BIT(purpose))) {
        *s = (struct secret){.hash = hash, .purpose = purpose};
        s->user_key = col_int(&q);
        s->maker_key = col_int(&q);
        s->name = col_text(&q);
        s->value = col_text(&q);
        s->quota_bytes = col_int_or(&q, NO_QUOTA);
        s->is_admin = col_int(&q);
        s->expires_steady_ms = col_int(&q);
    }
    return query_close(&q, e) && (s->hash || fail(e, ERR_NOT_FOUND, "There is no such secret."));
}

bool secrets_delete(struct db *db, const char *hash, struct err *e) {
    return RUN(db, e, "DELETE FROM secrets WHERE hash = ?", TEXT(hash));
}

bool secrets_delete_for(struct db *db, int64_t user_key, struct err *e) {
    return RUN(db, e, "DELETE FROM secrets WHERE user_key = ?", INT(user_key));
}

bool secrets_delete_made_by(struct db *db, int64_t maker_key, struct err *e) {
    return RUN(db, e, "DELETE FROM secrets WHERE maker_key = ?", INT(maker_key));
}

bool secrets_invitation_to_json(struct db *db, const char *hash, json_t **json, struct err *e) {
    return query_json(QUERY(db, "SELECT " INVITATION_JSON " FROM secrets WHERE hash = ?3",
                            STEADY(db), NOW(db), TEXT(hash)),
                      "There is no such invitation.", json, e);
}

bool secrets_invitations_to_json(struct db *db, json_t **list, struct err *e) {
    return query_json(QUERY(db,
                            "SELECT json_group_array(" INVITATION_JSON ")"
                            " FROM secrets WHERE" IS_OPEN_INVITATION,
                            STEADY(db), NOW(db)),
                      "", list, e);
}

bool secrets_count_invitations(struct db *db, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*) FROM secrets WHERE" IS_OPEN_INVITATION, STEADY(db)),
                     count, e);
}

bool secrets_delete_invitation(struct db *db, const char *id, const char **name, struct err *e) {
    struct query q =
        QUERY(db, "DELETE FROM secrets WHERE" IS_OPEN_INVITATION " AND " ID " = ?2 RETURNING name",
              STEADY(db), TEXT(id));
    while (query_next(&q)) *name = col_text(&q);
    return query_close_one(&q, "There is no such invitation. It may have been used.", e);
}
