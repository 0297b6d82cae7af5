#include "app/accounts/accounts.h"

#include "base/id.h"
#include "base/text.h"
#include "store/accounts/audit.h"
#include "store/accounts/sessions.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"

bool account_add(struct db *db, struct user *user, struct err *e) {
    return username_check(user->name, e) && users_insert(db, user, e) &&
           audit_add(db, "user.add", user->name, user->is_admin ? "as an admin" : NULL, e);
}

bool account_check_not_last_admin(struct db *db, const struct user *user, struct err *e) {
    if (!user->is_admin || user->is_disabled) return true;
    bool has_another = false;
    if (!users_has_other_admin(db, user->key, &has_another, e)) return false;
    return has_another || fail(e, ERR_CONFLICT,
                               "%s is the last admin, and cannot be removed, disabled or demoted. "
                               "Make another account an admin first.",
                               user->name);
}

bool account_change(struct db *db, const struct user *before, const struct user *after,
                    const char *kept_session_hash, struct err *e) {
    const char *name = after->name;
    bool has_new_password =
        after->password_hash && !text_equal(after->password_hash, before->password_hash);
    struct size_text quota = text_of_size(after->quota_bytes);
    bool is_active_admin = after->is_admin && !after->is_disabled;
    if (!is_active_admin && !account_check_not_last_admin(db, before, e)) return false;
    bool is_enabled_again = before->is_disabled && !after->is_disabled;
    if (is_enabled_again && !photos_restart_trash(db, after->key, e)) return false;

    return users_save(db, after, e) &&
           (!(has_new_password || after->is_disabled) ||
            sessions_delete_all_of(db, after->key, kept_session_hash, e)) &&
           (!has_new_password || audit_add(db, "user.passwd", name, NULL, e)) &&
           (after->is_admin == before->is_admin ||
            audit_add(db, "user.admin", name, after->is_admin ? "granted" : "withdrawn", e)) &&
           (after->is_disabled == before->is_disabled ||
            audit_add(db, after->is_disabled ? "user.disable" : "user.enable", name, NULL, e)) &&
           (after->quota_bytes == before->quota_bytes ||
            audit_add(db, "user.quota", name, after->quota_bytes == NO_QUOTA ? "none" : quota.text,
                      e));
}

bool account_add_token(struct db *db, const struct user *user, struct token *token,
                       const char **secret, struct err *e) {
    const char *scope = scope_names[token->scope];
    if (token->scope == SCOPE_ADMIN && !user->is_admin) {
        return fail(e, ERR_DENIED, "Only an admin can have a token of scope admin, and %s is none.",
                    user->name);
    }
    struct arena *arena = db_arena(db);
    *secret = secret_new(arena, "sg_");
    token->id = id_new(arena);
    token->hash = secret_hash(arena, *secret);
    token->user_key = user->key;
    return tokens_insert(db, token, e) &&
           audit_add(db, "token.create", token->id,
                     arena_printf(arena, "scope %s, for %s", scope, user->name), e);
}

bool account_revoke_token(struct db *db, const char *id, int64_t user_key, struct err *e) {
    return tokens_delete(db, id, user_key, e) && audit_add(db, "token.revoke", id, NULL, e);
}
