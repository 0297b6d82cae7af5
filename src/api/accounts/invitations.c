/* The routes with which admins make invitations and reset links, and with which people use them. */
#include "app/accounts/invitations.h"

#include "api/accounts/session.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/accounts/passwords.h"
#include "app/accounts/second_factor.h"

/* The secret is the link's fragment, which a browser sends to no server and so to no log. */
bool handle_invitation_create(struct request *r, struct err *e) {
    struct secret invitation = {.maker_key = r->caller.user.key, .quota_bytes = NO_QUOTA};
    const char *token = NULL;
    json_t *json = NULL;
    if (!body_text(r, "name", &invitation.name, e) ||
        !body_count(r, "quota", &invitation.quota_bytes, e) ||
        !body_switch(r, "admin", &invitation.is_admin, e) ||
        !invitation_create(r->db, &invitation, &token, e) ||
        !secrets_invitation_to_json(r->db, invitation.hash, &json, e)) {
        return false;
    }
    json_object_set_new(json, "url", json_sprintf("%s/invitation#%s", r->client.base_url, token));
    r->reply.secret_field = "url";
    return reply_data(r, 201, json);
}

bool handle_invitation_list(struct request *r, struct err *e) {
    json_t *list = NULL;
    return secrets_invitations_to_json(r->db, &list, e) && reply_list(r, list, NULL);
}

bool handle_invitation_revoke(struct request *r, struct err *e) {
    return invitation_revoke(r->db, r->params[0], e) && reply_empty(r, 204);
}

static bool find_invitation(struct request *r, struct secret *invitation, struct err *e) {
    const char *token = NULL;
    return body_needs_text(r, "token", &token, e) && invitation_find(r->db, token, invitation, e);
}

bool handle_invitation_check(struct request *r, struct err *e) {
    struct secret invitation;
    return find_invitation(r, &invitation, e) &&
           reply_data(r, 200,
                      json_pack("{ss? sb}", "name", invitation.name, "resets",
                                invitation.purpose == SECRET_RESET));
}

struct acceptance {
    const char *password;
    struct user user;
};

bool handle_invitation_parse(struct request *r, struct err *e) {
    struct acceptance *acceptance = REQUEST_STATE(r, struct acceptance);
    struct secret invitation;
    return find_invitation(r, &invitation, e) && body_username(r, &acceptance->user.name, e) &&
           body_needs_text(r, "password", &acceptance->password, e) &&
           password_check(acceptance->password, e);
}

bool handle_invitation_hash(struct request *r, struct err *e) {
    struct acceptance *acceptance = r->state;
    return password_hash(r->arena, acceptance->password, &acceptance->user.password_hash, e);
}

/* A reset link is no second factor. An account that has one gets its new password, and then signs
 * in as usual. */
bool handle_invitation_accept(struct request *r, struct err *e) {
    struct user *user = &((struct acceptance *)r->state)->user;
    struct secret invitation;
    bool needs_code = false;
    r->cause.actor_name = "(invitation link)";
    if (!find_invitation(r, &invitation, e) || !invitation_accept(r->db, &invitation, user, e) ||
        !second_factor_is_on(r->db, user, &needs_code, e)) {
        return false;
    }
    if (invitation.purpose == SECRET_INVITATION) return reply_new_session(r, user, 201, e);

    /* Whoever needed a reset may have used up their tries, from an address that is not known here.
     */
    limiter_forget_all(r->api->logins);
    return needs_code ? reply_empty(r, 204) : reply_new_session(r, user, 200, e);
}
