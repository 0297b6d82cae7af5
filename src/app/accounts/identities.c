#include "app/accounts/identities.h"

#include "app/accounts/invitations.h"
#include "app/accounts/second_factor.h"
#include "store/accounts/audit.h"
#include "store/accounts/identities.h"
#include "store/accounts/users.h"
#include "store/queue/changes.h"

static bool note_flow(struct db *db, const char *flow_hash, enum secret_purpose purpose,
                      const struct user *user, struct err *e) {
    struct secret flow = {flow_hash, purpose, user->key,
                          .expires_steady_ms = db_steady_ms(db) + OIDC_FLOW_LIFETIME_MS};
    return secrets_insert(db, &flow, e);
}

bool identity_expect_link(struct db *db, const struct user *user, const char *flow_hash,
                          struct err *e) {
    return note_flow(db, flow_hash, SECRET_IDENTITY_LINK, user, e);
}

bool identity_unlink(struct db *db, const struct user *user, struct err *e) {
    if (!user->password_hash) {
        return fail(
            e, ERR_CONFLICT,
            "This account has no password, so you could not sign in again. Ask an admin for "
            "a link that sets one.");
    }
    return identities_delete(db, user->key, e) &&
           audit_add(db, "user.oidc", user->name, "unlinked", e) &&
           changes_note_account(db, user->key, e);
}

/* `known_key` is the account that has the identity already, or 0. */
static bool link_identity(struct db *db, const struct identity_sign_in *s, int64_t known_key,
                          struct err *e) {
    if (known_key && known_key != s->user.key) {
        return fail(e, ERR_CONFLICT,
                    "Your account at the provider is already linked to another account here.");
    }
    return identities_save(db, s->user.key, s->identity, e) &&
           audit_add(db, "user.oidc", s->user.name, "linked", e) &&
           changes_note_account(db, s->user.key, e);
}

static bool finish_link(struct db *db, struct identity_sign_in *s, const struct secret *flow,
                        int64_t known_key, struct err *e) {
    if (flow->user_key != s->signed_in_key)
        return fail(e, ERR_DENIED, "You were signed out meanwhile. Sign in, and link it again.");
    s->outcome = IDENTITY_LINKED;
    return secrets_delete(db, flow->hash, e) && users_find(db, flow->user_key, &s->user, e) &&
           link_identity(db, s, known_key, e);
}

static bool accept_invitation(struct db *db, struct identity_sign_in *s, int64_t known_key,
                              struct err *e) {
    struct secret invitation;
    if (!invitation_find(db, s->invitation, &invitation, e)) return false;
    if (invitation.purpose != SECRET_INVITATION)
        return fail(e, ERR_DENIED, "This link can only set a password.");
    s->user = (struct user){.name = s->username};
    return invitation_accept(db, &invitation, &s->user, e) && link_identity(db, s, known_key, e);
}

bool identity_sign_in(struct db *db, struct identity_sign_in *s, struct err *e) {
    struct secret flow;
    int64_t known_key = 0;
    if (!allow_missing(identities_find_user(db, s->identity, &known_key, e), e) ||
        !allow_missing(secrets_find(db, s->flow_hash, SECRET_BIT(SECRET_IDENTITY_LINK), &flow, e),
                       e)) {
        return false;
    }
    if (flow.hash) return finish_link(db, s, &flow, known_key, e);
    s->outcome = IDENTITY_MAY_SIGN_IN;
    if (s->invitation) return accept_invitation(db, s, known_key, e);
    if (!known_key) {
        return fail(
            e, ERR_DENIED,
            "No account here is linked to yours at the provider. Sign in with your password "
            "and link it under Account, or ask an admin for an invitation.");
    }

    bool needs_code = false;
    if (!users_find(db, known_key, &s->user, e) ||
        !second_factor_is_on(db, &s->user, &needs_code, e))
        return false;
    if (!needs_code) return true;
    s->outcome = IDENTITY_NEEDS_CODE;
    return note_flow(db, s->flow_hash, SECRET_SECOND_FACTOR, &s->user, e);
}

bool identity_resume(struct db *db, const char *flow_hash, struct user *user, struct err *e) {
    struct secret flow;
    if (!allow_missing(secrets_find(db, flow_hash, SECRET_BIT(SECRET_SECOND_FACTOR), &flow, e), e))
        return false;
    if (!flow.hash) return fail(e, ERR_DENIED, "This sign-in has expired. Start it again.");
    return secrets_delete(db, flow.hash, e) && users_find(db, flow.user_key, user, e);
}
