#include "api/core/auth.h"

#include <string.h>
#include <strings.h>

#include "api/core/client.h"
#include "api/core/link_auth.h"
#include "api/core/params.h"
#include "base/id.h"
#include "http/fields.h"
#include "store/accounts/sessions.h"
#include "store/accounts/tokens.h"
#include "store/accounts/users.h"

static void become(struct request *r, struct caller caller) {
    r->caller = caller;
    r->caller.viewer =
        (struct viewer){caller.user.key, .sees_albums = caller.permissions & MAY_READ};
    bool is_socket = caller.credential == BY_SOCKET;
    bool acts_as_admin = is_socket || text_after(r->route->path, "/admin/");
    r->cause.actor_type = acts_as_admin ? "admin" : "user";
    r->cause.actor_id = is_socket ? "cli" : caller.user.id;
    r->cause.actor_name = is_socket ? "(command line)" : caller.user.name;
}

void auth_adopt_session(struct request *r, const struct user *user, const char *session_hash) {
    become(r, (struct caller){BY_SESSION, *user, permissions_of_session(user),
                              .secret_hash = session_hash});
}

/* Leaves the key 0 if there is no such account, or it is disabled. */
static bool find_active_user(struct db *db, int64_t key, struct user *user, struct err *e) {
    *user = (struct user){0};
    if (key && !users_find(db, key, user, e)) return false;
    if (user->is_disabled) user->key = 0;
    return true;
}

bool auth_takes_basic(const struct request *r) {
    return r->route && text_after(r->route->path, "/dav");
}

static bool try_token(struct request *r, const char *secret, struct err *e) {
    struct token token = {.hash = secret_hash(r->arena, secret + strspn(secret, " "))};
    struct user user;
    if (!allow_missing(tokens_find(r->db, &token, e), e) ||
        !find_active_user(r->db, token.user_key, &user, e)) {
        return false;
    }
    if (user.key) {
        become(r, (struct caller){BY_TOKEN, user, permissions_of_token(&user, token.scope),
                                  .secret_hash = token.hash});
    }
    return true;
}

static bool try_session(struct request *r, const char *secret, struct err *e) {
    const char *hash = secret_hash(r->arena, secret);
    int64_t user_key = 0;
    struct user user;
    if (!allow_missing(sessions_find(r->db, hash, &user_key, e), e) ||
        !find_active_user(r->db, user_key, &user, e)) {
        return false;
    }
    if (user.key) auth_adopt_session(r, &user, hash);
    return true;
}

/* A proxy in front may have its own Basic credentials, which leave the cookie in force. */
static bool identify(struct request *r, struct err *e) {
    const char *header = http_header(r->http, "Authorization");
    const char *cookie = http_cookie(r->arena, http_header(r->http, "Cookie"), SESSION_COOKIE);
    r->caller = (struct caller){0};
    if (r->link_token) return link_identify(r, e);
    if (header && strncasecmp(header, "Bearer", 6) == 0)
        return header[6] != ' ' || try_token(r, header + 7, e);
    const char *password = auth_takes_basic(r) ? http_basic_password(r->arena, header) : NULL;
    if (password) return try_token(r, password, e);
    if (cookie) return try_session(r, cookie, e);
    if (r->http->is_local) {
        become(r, (struct caller){BY_SOCKET, .permissions = permissions_of_command_line()});
    }
    return true;
}

static const char *what_it_takes(unsigned permission) {
    switch (permission) {
    case MAY_UPLOAD:
        return "a token of scope upload or write";
    case MAY_SEE_STATUS:
        return "a token of scope upload, read or write";
    case MAY_READ:
        return "a token of scope read or write";
    case MAY_EDIT:
        return "a token of scope write";
    case MAY_SEE_METRICS:
        return "a token of scope metrics or admin";
    case MAY_HANDLE_FILES:
        return "the command line, on the server's own machine";
    case MAY_MANAGE_OWN_TOKENS:
        return "a signed-in browser; a token cannot manage tokens, sessions or passwords";
    case MAY_MANAGE_ALL_TOKENS:
        return "a signed-in admin or the command line; a token cannot manage tokens";
    default:
        return "an admin, signed in or with a token of scope admin";
    }
}

bool auth_require(const struct request *r, unsigned permission, struct err *e) {
    if (r->caller.permissions & permission) return true;
    if (r->link_token) return link_refuse(r, permission, e);
    if (r->caller.credential != BY_NOTHING) {
        return fail(e, ERR_DENIED, "This takes %s.", what_it_takes(permission));
    }
    if (auth_takes_basic(r)) {
        return fail(e, ERR_UNAUTHENTICATED,
                    "Give a valid API token as the password, not the account's own password.");
    }
    if (http_header(r->http, "Authorization")) {
        return fail(e, ERR_UNAUTHENTICATED,
                    "The token is unknown or revoked, or its account is disabled. Send "
                    "\"Authorization: Bearer TOKEN\" with one from `sleetgarden token create`.");
    }
    return fail(e, ERR_UNAUTHENTICATED, "Sign in, or send \"Authorization: Bearer TOKEN\".");
}

/* All tabs of a browser share one cookie, so after someone else signs in, an older tab would act
 * as them. The page therefore names the account that it shows. An EventSource cannot set a header,
 * and uses the query. */
static bool check_expected_account(struct request *r, struct err *e) {
    if (r->caller.credential != BY_SESSION) return true;
    const char *expected_id = http_header(r->http, ACCOUNT_HEADER);
    if (!expected_id && text_equal(r->route->path, "/events"))
        expected_id = query_text(r, "account");
    if (!expected_id || text_equal(expected_id, r->caller.user.id)) return true;
    return fail(e, ERR_WRONG_ACCOUNT,
                "This browser is now signed in as %s, but this page belongs to another account. "
                "Reload the page.",
                r->caller.user.name);
}

bool auth_check(struct request *r, struct err *e) {
    if (!identify(r, e) || !check_expected_account(r, e)) return false;
    if (r->caller.credential != BY_TOKEN && !client_check_origin(r, e)) return false;
    return r->route->access == ANYONE || auth_require(r, r->route->access, e);
}
