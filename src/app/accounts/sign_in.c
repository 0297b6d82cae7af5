#include "app/accounts/sign_in.h"

#include "app/accounts/accounts.h"
#include "app/accounts/passwords.h"
#include "app/accounts/second_factor.h"
#include "base/id.h"
#include "base/text.h"
#include "store/accounts/users.h"

#define SESSIONS_MAX 1000 /* for each account; one more sign-in ends the oldest */
#define WRONG_CREDENTIALS "The username or the password is wrong."

bool session_open(struct db *db, const struct user *user, struct session_request *request,
                  struct session *session, struct err *e) {
    if (user->is_disabled)
        return fail(e, ERR_UNAUTHENTICATED, "This account is disabled. Ask an admin.");
    if (!second_factor_check(db, &request->throttle, user, request->code, e)) return false;
    if (request->replaced_hash && !sessions_delete(db, request->replaced_hash, e)) return false;
    session->secret = secret_new(db_arena(db), "");
    session->hash = secret_hash(db_arena(db), session->secret);
    session->user_key = user->key;
    return sessions_insert(db, session, SESSION_LIFETIME_MS, SESSIONS_MAX, e);
}

static bool find_enabled(struct db *db, int64_t key, struct user *user, struct err *e) {
    if (!users_find(db, key, user, e)) return false;
    return !user->is_disabled || fail(e, ERR_NOT_FOUND, "The account is disabled.");
}

bool session_find_user(struct db *db, const char *hash, struct user *user, struct err *e) {
    int64_t key = 0;
    return sessions_find(db, hash, &key, e) && find_enabled(db, key, user, e);
}

bool token_find_user(struct db *db, struct token *token, struct user *user, struct err *e) {
    return tokens_find(db, token, e) && find_enabled(db, token->user_key, user, e);
}

bool sign_in_begin(struct db *db, struct sign_in *s, const char *username, struct err *e) {
    return throttle_account(&s->throttle, username, e) &&
           allow_missing(users_find_named(db, username, &s->user, e), e);
}

bool sign_in_verify(const struct sign_in *s, struct err *e) {
    if (!password_matches(s->user.password_hash, s->password))
        return fail(e, ERR_UNAUTHENTICATED, WRONG_CREDENTIALS);
    throttle_give_back(&s->throttle);
    return true;
}

bool sign_in_finish(struct db *db, struct sign_in *s, struct err *e) {
    struct user now = {0};
    if (!allow_missing(users_find(db, s->user.key, &now, e), e)) return false;
    if (!now.key || !text_equal(now.password_hash, s->user.password_hash))
        return fail(e, ERR_UNAUTHENTICATED, WRONG_CREDENTIALS);
    s->user = now;
    return true;
}

bool password_proof_begin(struct password_proof *proof, const struct user *user, struct err *e) {
    if (!user->password_hash) return true;
    if (!proof->password) return fail(e, ERR_INVALID, "This needs \"password\".");
    return throttle_account(&proof->throttle, user->name, e);
}

bool password_proof_verify(const struct password_proof *proof, const struct user *user,
                           struct err *e) {
    if (!user->password_hash) return true;
    if (!password_matches(user->password_hash, proof->password))
        return fail(e, ERR_DENIED, "The password is wrong.");
    throttle_give_back(&proof->throttle);
    return true;
}

bool password_change_begin(struct password_change *change, const struct user *user, struct err *e) {
    return password_check(change->wanted, e) && throttle_account(&change->throttle, user->name, e);
}

bool password_change_verify(struct arena *a, struct password_change *change,
                            const struct user *user, struct err *e) {
    if (!password_matches(user->password_hash, change->current))
        return fail(e, ERR_DENIED, "The current password is wrong.");
    throttle_give_back(&change->throttle);
    return password_hash(a, change->wanted, &change->wanted_hash, e);
}

/* The old password is not checked again. If someone else has changed it since `verify`, that ended
 * the caller's session, and the request was refused before it got here. */
bool password_change_finish(struct db *db, const struct password_change *change,
                            const struct user *user, const char *session_hash, struct err *e) {
    struct user after = *user;
    after.password_hash = change->wanted_hash;
    return account_change(db, user, &after, user->key, session_hash, e);
}

bool setup_check(struct db *db, const char *given, const char *secret, struct err *e) {
    bool has_accounts = false;
    if (!users_exist(db, &has_accounts, e)) return false;
    if (has_accounts) {
        return fail(e, ERR_DENIED,
                    "The first account exists already, so this link is used up. Sign in.");
    }
    return secret_equal(given, secret) ||
           fail(e, ERR_DENIED,
                "This link is wrong or old. The server prints a new one each time it starts.");
}

bool setup_add_admin(struct db *db, const char *given, const char *secret, struct user *user,
                     struct err *e) {
    user->is_admin = true;
    return setup_check(db, given, secret, e) && account_add(db, user, e);
}
