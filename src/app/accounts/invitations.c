#include "app/accounts/invitations.h"

#include "app/accounts/accounts.h"
#include "base/id.h"
#include "base/text.h"
#include "store/accounts/audit.h"
#include "store/accounts/users.h"

#define INVITATION_LIFETIME_MS (7 * DAY_MS)
#define RESET_LIFETIME_MS DAY_MS
#define INVITATIONS_MAX 1000

static bool check_reset(const struct user *user, const struct secret *invitation, struct err *e) {
    if (user->is_disabled)
        return fail(e, ERR_CONFLICT, "%s is disabled. Enable the account first.", user->name);
    if (invitation->quota_bytes == NO_QUOTA && !invitation->is_admin) return true;
    return fail(
        e, ERR_CONFLICT,
        "An account named %s exists already, and a link for it can only reset its password.",
        user->name);
}

bool invitation_create(struct db *db, struct secret *invitation, const char **token,
                       struct err *e) {
    struct user user = {0};
    int64_t count = 0;
    if (invitation->name && (!username_check(invitation->name, e) ||
                             !allow_missing(users_find_named(db, invitation->name, &user, e), e))) {
        return false;
    }
    if (user.key && !check_reset(&user, invitation, e)) return false;
    if (!secrets_count_invitations(db, &count, e)) return false;
    if (count >= INVITATIONS_MAX)
        return fail(e, ERR_CONFLICT, "%d invitations are open. Revoke some.", INVITATIONS_MAX);

    *token = secret_new(db_arena(db), "");
    invitation->hash = secret_hash(db_arena(db), *token);
    invitation->purpose = user.key ? SECRET_RESET : SECRET_INVITATION;
    invitation->user_key = user.key;
    if (user.key) invitation->name = user.name;
    invitation->expires_steady_ms =
        db_steady_ms(db) + (user.key ? RESET_LIFETIME_MS : INVITATION_LIFETIME_MS);
    return secrets_insert(db, invitation, e) &&
           audit_add(db, user.key ? "user.reset" : "user.invite",
                     invitation->name ? invitation->name : "(any name)",
                     invitation->is_admin ? "as an admin" : NULL, e);
}

bool invitation_revoke(struct db *db, const char *id, struct err *e) {
    const char *name = NULL;
    return secrets_delete_invitation(db, id, &name, e) &&
           audit_add(db, "user.uninvite", name ? name : "(any name)", NULL, e);
}

bool invitation_find(struct db *db, const char *token, struct secret *invitation, struct err *e) {
    const char *hash = secret_hash(db_arena(db), token);
    if (!allow_missing(secrets_find(db, hash, SECRETS_OF_ADMINS, invitation, e), e)) return false;
    return invitation->hash ||
           fail(e, ERR_DENIED,
                "This link has been used, has expired, or is not complete. Ask for a new one.");
}

static bool reset_password(struct db *db, int64_t user_key, struct user *user, struct err *e) {
    struct user before;
    if (!users_find(db, user_key, &before, e)) return false;
    const char *hash = user->password_hash;
    *user = before;
    user->password_hash = hash;
    return account_change(db, &before, user, 0, NULL, e);
}

bool invitation_accept(struct db *db, const struct secret *invitation, struct user *user,
                       struct err *e) {
    if (invitation->name && user->name && !text_equal_any_case(invitation->name, user->name))
        return fail(e, ERR_INVALID, "This link is for the username %s.", invitation->name);
    if (invitation->name) user->name = invitation->name;
    if (!user->name) return fail(e, ERR_INVALID, "This needs \"username\".");
    if (!secrets_delete(db, invitation->hash, e)) return false;
    if (invitation->purpose == SECRET_RESET)
        return reset_password(db, invitation->user_key, user, e);

    user->is_admin = invitation->is_admin;
    user->quota_bytes = invitation->quota_bytes;
    return account_add(db, user, e) && users_save(db, user, e);
}
