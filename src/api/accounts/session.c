/* Signing in and out, and the link that creates the first account. */

#include "api/core/auth.h"
#include "api/core/cookie.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/core/throttle.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/accounts/accounts.h"
#include "app/accounts/passwords.h"
#include "base/id.h"
#include "store/accounts/sessions.h"
#include "store/accounts/users.h"

#define SESSION_MS (30 * DAY_MS)
#define USER_AGENT_MAX_BYTES 300

struct login {
    const char *password;
    struct user user;
    struct try try;
};

static bool reply_session(struct request *r, int status, struct err *e) {
    const struct user *user = &r->caller.user;
    bool has_accounts = false;
    if (!users_exist(r->db, &has_accounts, e)) return false;
    json_t *who = user->key ? json_pack("{ss ss sb}", "id", user->id, "username", user->name,
                                        "admin", user->is_admin)
                            : json_null();
    /* clang-format off */
    return reply_data(r, status, json_pack("{so sb s{sI sI} so}",
        "user", who,
        "setupNeeded", !has_accounts,
        "limits", "maxPost", (json_int_t)r->settings->max_post_bytes,
                  "maxUpload", (json_int_t)r->settings->max_upload_bytes,
        "warnings", warnings_json(r)));
    /* clang-format on */
}

static bool end_own_session(struct request *r, struct err *e) {
    return r->caller.credential != BY_SESSION || sessions_delete(r->db, r->caller.secret_hash, e);
}

static bool open_session(struct request *r, const struct user *user, int status, struct err *e) {
    const char *secret = secret_new(r->arena, "");
    const char *agent = http_header(r->http, "User-Agent");
    struct session session = {secret_hash(r->arena, secret), user->key, r->client.address,
                              agent ? text_repair(r->arena, agent, USER_AGENT_MAX_BYTES) : NULL};
    if (!end_own_session(r, e) || !sessions_insert(r->db, &session, SESSION_MS, e)) return false;
    auth_adopt_session(r, user, session.hash);
    cookie_set(r, SESSION_COOKIE, secret, SESSION_MS);
    return reply_session(r, status, e);
}

bool handle_session_show(struct request *r, struct err *e) {
    return reply_session(r, 200, e);
}

bool handle_session_close(struct request *r, struct err *e) {
    cookie_set(r, SESSION_COOKIE, "", 0);
    return end_own_session(r, e) && reply_empty(r, 204);
}

/* Phone keyboards put a space after a word. */
static bool read_credentials(struct request *r, const char **username, const char **password,
                             struct err *e) {
    if (!body_needs_text(r, "username", username, e)) return false;
    *username = text_trim(arena_text(r->arena, *username));
    return body_needs_text(r, "password", password, e);
}

bool handle_login_find(struct request *r, struct err *e) {
    struct login *login = REQUEST_STATE(r, struct login);
    const char *username = NULL;
    return read_credentials(r, &username, &login->password, e) &&
           throttle_account(r, username, &login->try, e) &&
           allow_missing(users_find_named(r->db, username, &login->user, e), e);
}

static bool refuse_login(struct err *e) {
    return fail(e, ERR_UNAUTHENTICATED, "The username or the password is wrong.");
}

bool handle_login_verify(struct request *r, struct err *e) {
    struct login *login = r->state;
    if (!password_matches(login->user.password_hash, login->password)) return refuse_login(e);
    throttle_give_back(r, &login->try);
    return true;
}

bool handle_login_open(struct request *r, struct err *e) {
    struct login *login = r->state;
    struct user user;
    if (!users_find(r->db, login->user.key, &user, e)) {
        return e->code == ERR_NOT_FOUND ? refuse_login(e) : false;
    }
    if (!text_equal(user.password_hash, login->user.password_hash)) return refuse_login(e);
    if (user.is_disabled)
        return fail(e, ERR_UNAUTHENTICATED, "This account is disabled. Ask an admin.");
    return open_session(r, &user, 200, e);
}

static bool check_setup_link(struct request *r, struct err *e) {
    const char *given = "";

    bool has_accounts = false;
    if (!body_text(r, "token", &given, e) || !users_exist(r->db, &has_accounts, e)) return false;
    if (has_accounts) {
        return fail(e, ERR_DENIED,
                    "The first account exists already, so this link is used up. Sign in.");
    }
    return (!r->api->is_set_up && secret_equal(given, r->api->setup_secret)) ||
           fail(e, ERR_DENIED,
                "This link is wrong or old. The server prints a new one each time it starts.");
}

bool handle_setup_check(struct request *r, struct err *e) {
    struct login *login = REQUEST_STATE(r, struct login);
    return check_setup_link(r, e) && read_credentials(r, &login->user.name, &login->password, e) &&
           username_check(login->user.name, e) && password_check(login->password, e);
}

bool handle_setup_hash(struct request *r, struct err *e) {
    struct login *login = r->state;
    return password_hash(r->arena, login->password, &login->user.password_hash, e);
}

bool handle_setup_create(struct request *r, struct err *e) {
    struct login *login = r->state;
    login->user.is_admin = true;
    r->cause.actor_name = "(set-up link)";
    return check_setup_link(r, e) && account_add(r->db, &login->user, e) &&
           open_session(r, &login->user, 201, e);
}
