/* The routes that sign in, sign out and create the first account. */
#include "api/accounts/session.h"

#include "api/core/auth.h"
#include "api/core/cookie.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/accounts/passwords.h"
#include "app/accounts/sign_in.h"
#include "publish/url.h"
#include "store/accounts/users.h"
#include "store/queue/lanes.h"

#define USER_AGENT_MAX_BYTES 300

const char *provider_name(struct request *r) {
    struct url url;
    const char *issuer = r->settings->oidc_issuer;
    return issuer && url_parse(r->arena, issuer, &url) ? url.host : NULL;
}

bool reply_session(struct request *r, int status, struct err *e) {
    const struct user *user = &r->caller.user;
    bool has_accounts = false;
    bool is_paused = false;
    if (!users_exist(r->db, &has_accounts, e)) return false;
    if (user->key && !pauses_has(r->db, PAUSE_UPLOADS, &is_paused, e)) return false;
    json_t *who = user->key ? json_pack("{ss ss sb}", "id", user->id, "username", user->name,
                                        "admin", user->is_admin)
                            : json_null();
    /* clang-format off */
    return reply_data(r, status, json_pack("{so sb ss? sb s{sI sI} so}",
        "user", who,
        "setupNeeded", !has_accounts,
        "provider", provider_name(r),
        "uploadsPaused", is_paused,
        "limits", "maxPost", (json_int_t)r->settings->max_post_bytes,
                  "maxUpload", (json_int_t)r->settings->max_upload_bytes,
        "warnings", warnings_json(r)));
    /* clang-format on */
}

static const char *own_session_hash(const struct request *r) {
    return r->caller.credential == BY_SESSION ? r->caller.secret_hash : NULL;
}

bool reply_new_session(struct request *r, const struct user *user, int status, struct err *e) {
    const char *agent = http_header(r->http, "User-Agent");
    struct session session = {.address = r->client.address};
    if (agent) session.user_agent = text_repair(r->arena, agent, USER_AGENT_MAX_BYTES);
    struct session_request request = {auth_throttle(r), .replaced_hash = own_session_hash(r)};
    if (!body_text(r, "code", &request.code, e) ||
        !session_open(r->db, user, &request, &session, e))
        return false;
    auth_adopt_session(r, user, session.hash);
    cookie_set(r, SESSION_COOKIE, session.secret, SESSION_LIFETIME_MS);
    return reply_session(r, status, e);
}

bool handle_session_show(struct request *r, struct err *e) {
    return reply_session(r, 200, e);
}

bool handle_session_close(struct request *r, struct err *e) {
    cookie_set(r, SESSION_COOKIE, "", 0);
    const char *hash = own_session_hash(r);
    if (hash && !sessions_delete(r->db, hash, e)) return false;
    return reply_empty(r, 204);
}

/* The username is trimmed, because phone keyboards put a space after a word. */
bool body_username(struct request *r, const char **username, struct err *e) {
    if (!body_text(r, "username", username, e)) return false;
    if (*username) *username = text_trim(arena_text(r->arena, *username));
    return true;
}

static bool read_credentials(struct request *r, const char **username, const char **password,
                             struct err *e) {
    return body_needs_text(r, "username", username, e) && body_username(r, username, e) &&
           body_needs_text(r, "password", password, e);
}

bool handle_login_find(struct request *r, struct err *e) {
    struct sign_in *sign_in = REQUEST_STATE(r, struct sign_in);
    const char *username = NULL;
    sign_in->throttle = auth_throttle(r);
    return read_credentials(r, &username, &sign_in->password, e) &&
           sign_in_begin(r->db, sign_in, username, e);
}

bool handle_login_verify(struct request *r, struct err *e) {
    return sign_in_verify(r->state, e);
}

bool handle_login_open(struct request *r, struct err *e) {
    struct sign_in *sign_in = r->state;
    return sign_in_finish(r->db, sign_in, e) && reply_new_session(r, &sign_in->user, 200, e);
}

struct setup {
    const char *token;
    const char *password;
    struct user user;
};

/* NULL, which equals no token, once an account has been removed while this server runs. */
static const char *setup_secret(const struct request *r) {
    return r->api->is_set_up ? NULL : r->api->setup_secret;
}

bool handle_setup_check(struct request *r, struct err *e) {
    struct setup *setup = REQUEST_STATE(r, struct setup);
    return body_text(r, "token", &setup->token, e) &&
           setup_check(r->db, setup->token, setup_secret(r), e) &&
           read_credentials(r, &setup->user.name, &setup->password, e) &&
           username_check(setup->user.name, e) && password_check(setup->password, e);
}

bool handle_setup_hash(struct request *r, struct err *e) {
    struct setup *setup = r->state;
    return password_hash(r->arena, setup->password, &setup->user.password_hash, e);
}

bool handle_setup_create(struct request *r, struct err *e) {
    struct setup *setup = r->state;
    r->cause.actor_name = "(set-up link)";
    return setup_add_admin(r->db, setup->token, setup_secret(r), &setup->user, e) &&
           reply_new_session(r, &setup->user, 201, e);
}
