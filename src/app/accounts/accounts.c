#include "app/accounts/accounts.h"

#include "base/id.h"
#include "base/text.h"
#include "store/accounts/audit.h"
#include "store/accounts/secrets.h"
#include "store/accounts/sessions.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"
#include "store/queue/changes.h"

bool account_add(struct db *db, struct user *user, struct err *e) {
    return username_check(user->name, e) && users_insert(db, user, e) &&
           audit_add(db, "user.add", user->name, user->is_admin ? "as an admin" : NULL, e);
}

bool account_find_for_member(struct db *db, const char *name, struct user *user, struct err *e) {
    if (users_find_named(db, name, user, e)) return true;
    if (e->code != ERR_NOT_FOUND) return false;
    return fail(e, ERR_NOT_FOUND, "There is no account of that name.");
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

bool account_check_not_actor(const struct user *user, int64_t actor_key, struct err *e) {
    return user->key != actor_key ||
           fail(e, ERR_CONFLICT,
                "You cannot lock yourself out. Ask another admin, or use the command line.");
}

static bool audit_changes(struct db *db, const struct user *before, const struct user *after,
                          bool has_new_password, struct err *e) {
    struct size_text quota = text_of_size(after->quota_bytes);
    const struct {
        bool has_happened;
        const char *action;
        const char *detail;
    } changes[] = {
        {has_new_password, "user.passwd", NULL},
        {after->is_admin != before->is_admin, "user.admin",
         after->is_admin ? "granted" : "withdrawn"},
        {after->is_disabled != before->is_disabled,
         after->is_disabled ? "user.disable" : "user.enable", NULL},
        {after->quota_bytes != before->quota_bytes, "user.quota",
         after->quota_bytes == NO_QUOTA ? "none" : quota.text},
    };
    for (size_t i = 0; i < COUNT(changes); i++) {
        if (!changes[i].has_happened) continue;
        if (!audit_add(db, changes[i].action, after->name, changes[i].detail, e)) return false;
    }
    return true;
}

bool account_change(struct db *db, const struct user *before, const struct user *after,
                    int64_t actor_key, const char *kept_session_hash, struct err *e) {
    if (after->is_disabled || (before->is_admin && !after->is_admin)) {
        if (!account_check_not_actor(before, actor_key, e)) return false;
        if (!account_check_not_last_admin(db, before, e)) return false;
    }

    /* A disabled user could not look into their trash, so its retention time starts again. */
    bool is_enabled_again = before->is_disabled && !after->is_disabled;
    if (is_enabled_again && !photos_restart_trash(db, after->key, e)) return false;

    bool has_new_password =
        after->password_hash && !text_equal(after->password_hash, before->password_hash);
    bool ends_sessions = has_new_password || after->is_disabled;
    if (ends_sessions && (!sessions_delete_all_of(db, after->key, kept_session_hash, e) ||
                          !secrets_delete_for(db, after->key, e))) {
        return false;
    }

    /* An invitation would otherwise let a former admin back in. */
    bool ends_rights = before->is_admin && (after->is_disabled || !after->is_admin);
    if (ends_rights && !secrets_delete_made_by(db, after->key, e)) return false;
    return users_save(db, after, e) && changes_note_account(db, after->key, e) &&
           audit_changes(db, before, after, has_new_password, e);
}

bool account_add_token(struct db *db, const struct user *user, unsigned actor_permissions,
                       struct token *token, const char **secret, struct err *e) {
    const char *scope = scope_names[token->scope];
    if (token->scope == SCOPE_METRICS && !(actor_permissions & MAY_SEE_METRICS))
        return fail(e, ERR_DENIED, "Only an admin can make a token of scope metrics.");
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
    return audit_add(db, "token.revoke", id, NULL, e) && tokens_delete(db, id, user_key, e);
}
