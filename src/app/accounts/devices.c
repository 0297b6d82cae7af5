#include "app/accounts/devices.h"

#include "app/accounts/accounts.h"
#include "base/digest.h"
#include "base/id.h"
#include "base/text.h"
#include "store/accounts/notifications.h"
#include "store/accounts/secrets.h"
#include "store/accounts/users.h"

#define APPROVAL_MS (20 * MINUTE_MS)
#define PATIENCE_MS (7 * DAY_MS)
#define NOT_APPROVED "This sign-in has not been approved yet, or is over."

bool device_add(struct db *db, const struct user *user, struct token *token, const char **secret,
                struct err *e) {
    token->scope = SCOPE_UPLOAD;
    token->is_device = true;
    return account_add_token(db, user, permissions_of_session(user), token, secret, e);
}

bool device_remove_itself(struct db *db, const char *token_hash, struct err *e) {
    struct token token = {.hash = token_hash};
    if (!allow_missing(tokens_find(db, &token, e), e)) return false;
    if (!token.is_device)
        return fail(e, ERR_CONFLICT, "Only a token that was made for a device can revoke itself.");
    return account_revoke_token(db, token.id, token.user_key, e);
}

/* Hashed again with a label, so that no flow that someone names can replace another kind of secret.
 */
static const char *approval_hash(struct db *db, const char *flow) {
    return secret_hash(db_arena(db), arena_printf(db_arena(db), "device login %s", flow));
}

bool device_login_approve(struct db *db, const struct user *user, const char *flow,
                          const char *name, struct err *e) {
    if (!text_is_hex(flow, SHA256_DIGITS))
        return fail(e, ERR_INVALID, "This address is not whole. Start again in the app.");
    const struct secret approval = {.hash = approval_hash(db, flow),
                                    .purpose = SECRET_DEVICE_LOGIN,
                                    .user_key = user->key,
                                    .value = name,
                                    .expires_steady_ms = db_steady_ms(db) + APPROVAL_MS};
    return secrets_insert(db, &approval, e);
}

static bool find_approval(struct db *db, const char *app_secret, struct secret *approval,
                          struct err *e) {
    const char *hash = approval_hash(db, secret_hash(db_arena(db), app_secret));
    return allow_missing(secrets_find(db, hash, SECRET_BIT(SECRET_DEVICE_LOGIN), approval, e), e) &&
           (approval->hash || fail(e, ERR_NOT_FOUND, NOT_APPROVED));
}

bool device_login_check(struct db *db, const char *app_secret, struct err *e) {
    struct secret approval;
    return find_approval(db, app_secret, &approval, e);
}

bool device_login_finish(struct db *db, const char *app_secret, struct user *user,
                         const char **token_secret, struct err *e) {
    struct secret approval;
    if (!find_approval(db, app_secret, &approval, e) || !users_find(db, approval.user_key, user, e))
        return false;
    if (user->is_disabled) return fail(e, ERR_NOT_FOUND, NOT_APPROVED);
    struct token token = {.name = approval.value};
    return secrets_delete(db, approval.hash, e) && device_add(db, user, &token, token_secret, e);
}

bool device_note_upload(struct db *db, const char *token_hash, struct err *e) {
    return tokens_note_upload(db, token_hash, PATIENCE_MS, e);
}

static bool report_silent(struct db *db, const struct token *token, struct err *e) {
    struct arena *a = db_arena(db);
    struct user owner;
    if (!users_find(db, token->user_key, &owner, e)) return false;
    const struct notification notification = {
        .event_id = id_new(a),
        .audience = owner.id,
        .kind = "device_silent",
        .message = arena_printf(a, "%s has sent no photo for a week. Check its backup app.",
                                *token->name ? token->name : "One of your devices"),
        .topic = token->id,
    };
    bool is_new = false;
    return notifications_insert(db, &notification, &is_new, e);
}

bool devices_report_silent(struct db *db, struct err *e) {
    struct token token;
    while (tokens_take_silent(db, &token, e)) {
        if (!report_silent(db, &token, e)) return false;
    }
    return allow_missing(false, e);
}
