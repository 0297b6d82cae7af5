/* The routes with which admins list, create, change and remove accounts. */
#include "store/accounts/users.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/accounts/account_removal.h"
#include "app/accounts/accounts.h"
#include "app/accounts/passwords.h"
#include "store/accounts/account_removal.h"

struct new_password {
    const char *text;
    const char *hash;
};

bool handle_user_list(struct request *r, struct err *e) {
    struct page page;
    return query_paging(r, &page, e) && users_list(r->db, &page, e) && reply_page(r, &page);
}

bool handle_user_parse(struct request *r, struct err *e) {
    struct new_password *password = REQUEST_STATE(r, struct new_password);
    if (!body_text(r, "password", &password->text, e)) return false;
    return !password->text || password_check(password->text, e);
}

bool handle_user_hash(struct request *r, struct err *e) {
    struct new_password *password = r->state;
    return !password->text || password_hash(r->arena, password->text, &password->hash, e);
}

static bool reply_user(struct request *r, int status, const struct user *user, struct err *e) {
    json_t *json = NULL;
    return users_to_json(r->db, user, &json, e) && reply_data(r, status, json);
}

bool handle_user_create(struct request *r, struct err *e) {
    const struct new_password *password = r->state;
    struct user user = {.password_hash = password->hash};
    return body_needs_text(r, "username", &user.name, e) &&
           body_switch(r, "admin", &user.is_admin, e) && account_add(r->db, &user, e) &&
           reply_user(r, 201, &user, e);
}

bool handle_user_update(struct request *r, struct err *e) {
    const struct new_password *password = r->state;
    struct user before;
    if (!users_find_named(r->db, r->params[0], &before, e)) return false;

    struct user user = before;
    if (password->hash) {
        user.password_hash = password->hash;
        /* This lifts the throttle on the user's sign-ins. Their address is unknown here, so every
         * bucket is reset. */
        limiter_forget_all(r->api->logins);
    }
    if (json_is_null(json_object_get(r->body, "quotaBytes"))) user.quota_bytes = NO_QUOTA;
    return body_switch(r, "admin", &user.is_admin, e) &&
           body_switch(r, "disabled", &user.is_disabled, e) &&
           body_count(r, "quotaBytes", &user.quota_bytes, e) &&
           account_change(r->db, &before, &user, r->caller.user.key, NULL, e) &&
           reply_user(r, 200, &user, e);
}

bool handle_user_preview_removal(struct request *r, struct err *e) {
    struct user user;
    json_t *json = NULL;
    return users_find_named(r->db, r->params[0], &user, e) &&
           account_check_not_last_admin(r->db, &user, e) &&
           account_check_not_actor(&user, r->caller.user.key, e) &&
           removal_to_json(r->db, user.key, &json, e) && reply_data(r, 200, json);
}

struct removal_request {
    int64_t user_key; /* not the name, which a new account could take between two steps */
    struct account_removal removal;
};

bool handle_user_parse_removal(struct request *r, struct err *e) {
    struct removal_request *state = REQUEST_STATE(r, struct removal_request);
    struct account_removal *removal = &state->removal;
    struct user user;
    if (!users_find_named(r->db, r->params[0], &user, e) ||
        !account_check_not_actor(&user, r->caller.user.key, e) ||
        !query_switch(r, "deletePhotos", &removal->deletes_photos, e)) {
        return false;
    }
    state->user_key = user.key;
    removal->recipient_name = query_text(r, "giveTo");
    if (removal->deletes_photos && removal->recipient_name) {
        return fail(e, ERR_INVALID, "Either delete the photos or give them away, not both.");
    }
    return true;
}

/* This step runs once for each part of the removal: a step that sets is_waiting is committed and
 * then queued again, behind the other writes. */
bool handle_user_delete(struct request *r, struct err *e) {
    struct removal_request *state = r->state;
    struct user user;
    if (!users_find(r->db, state->user_key, &user, e)) return false;
    if (state->removal.has_started && r->is_last_try) {
        return fail(e, ERR_BUSY,
                    "The removal of %s was interrupted. The account is disabled, and keeps what "
                    "was not reached. Remove it again to finish.",
                    user.name);
    }
    r->api->is_set_up = true; /* or removing the last account would revive the set-up link */
    if (!account_remove_step(r->db, &user, &state->removal, e)) return false;
    r->is_waiting = !state->removal.is_done;
    return r->is_waiting || reply_empty(r, 204);
}
