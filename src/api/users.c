/* Accounts, for admins. */
#include "store/users.h"

#include "api/handlers.h"
#include "api/params.h"
#include "api/reply.h"
#include "app/accounts.h"
#include "app/passwords.h"

struct new_password {
    const char *text;
    const char *hash;
};

bool user_list(struct request *r, struct err *e) {
    struct page page;
    return query_paging(r, &page, e) && users_list(r->db, &page, e) && reply_page(r, &page);
}

bool user_parse(struct request *r, struct err *e) {
    struct new_password *password = REQUEST_STATE(r, struct new_password);
    return body_text(r, "password", &password->text, e) &&
           (!password->text || password_check(password->text, e));
}

bool user_hash(struct request *r, struct err *e) {
    struct new_password *password = r->state;
    return !password->text || password_hash(r->arena, password->text, &password->hash, e);
}

static bool reply_user(struct request *r, int status, const struct user *user, struct err *e) {
    json_t *json = NULL;
    return users_describe(r->db, user, &json, e) && reply_data(r, status, json);
}

bool user_create(struct request *r, struct err *e) {
    const struct new_password *password = r->state;
    struct user user = {.password_hash = password->hash};
    return body_needs_text(r, "username", &user.name, e) &&
           body_switch(r, "admin", &user.is_admin, e) && account_add(r->db, &user, e) &&
           reply_user(r, 201, &user, e);
}

/* So there is always an admin left who can undo it. */
static bool check_not_oneself(const struct request *r, const struct user *user, struct err *e) {
    return user->key != r->caller.user.key ||
           fail(e, ERR_CONFLICT,
                "You cannot lock yourself out. Ask another admin, or use the command line.");
}

bool user_update(struct request *r, struct err *e) {
    const struct new_password *password = r->state;
    struct user before;
    if (!users_find_named(r->db, r->params[0], &before, e)) return false;

    struct user user = before;
    if (password->hash) {
        user.password_hash = password->hash;
        limiter_forget_all(r->api->logins); /* the user's own address is not known here */
    }
    if (json_is_null(json_object_get(r->body, "quotaBytes"))) user.quota_bytes = NO_QUOTA;
    return body_switch(r, "admin", &user.is_admin, e) &&
           body_switch(r, "disabled", &user.is_disabled, e) &&
           body_count(r, "quotaBytes", &user.quota_bytes, e) &&
           ((user.is_admin && !user.is_disabled) || check_not_oneself(r, &user, e)) &&
           account_change(r->db, &before, &user, NULL, e) && reply_user(r, 200, &user, e);
}

bool user_delete(struct request *r, struct err *e) {
    struct user user;
    bool with_photos = false;
    if (!users_find_named(r->db, r->params[0], &user, e) || !check_not_oneself(r, &user, e))
        return false;
    r->api->is_set_up = true; /* removing the last account must not revive a printed link */
    return query_switch(r, "deletePhotos", &with_photos, e) &&
           account_remove(r->db, &user, with_photos, e) && reply_empty(r, 204);
}
