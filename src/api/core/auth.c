#include "api/core/auth.h"

#include <string.h>
#include <strings.h>

#include "api/core/client.h"
#include "api/core/params.h"
#include "app/accounts/sign_in.h"
#include "app/sharing/links.h"
#include "base/id.h"
#include "http/fields.h"

static void set_caller(struct request *r, struct caller caller) {
    r->caller = caller;
    r->caller.viewer =
        (struct viewer){caller.user.key, .sees_albums = caller.permissions & MAY_READ};
    bool is_socket = caller.credential == BY_SOCKET;
    bool acts_as_admin = is_socket || route_is_for_admins(r->route);
    r->cause.actor_type = acts_as_admin ? "admin" : "user";
    r->cause.actor_id = is_socket ? "cli" : caller.user.id;
    r->cause.actor_name = is_socket ? "(command line)" : caller.user.name;
}

void auth_adopt_session(struct request *r, const struct user *user, const char *session_hash) {
    set_caller(r, (struct caller){BY_SESSION, *user, permissions_of_session(user),
                                  .secret_hash = session_hash});
}

struct throttle auth_throttle(struct request *r) {
    return (struct throttle){r->api->logins, r->arena, r->client.address,
                             .retry_after_ms = &r->retry_after_ms};
}

/* WebDAV accepts HTTP Basic authentication, with a token as the password. */
static bool auth_takes_basic(const struct request *r) {
    return r->route && r->route->takes_basic_auth;
}

static const char *cookie(struct request *r, const char *name) {
    return http_cookie(r->arena, http_header(r->http, "Cookie"), name);
}

/* In the three functions below, an unknown credential is no error: the caller stays anonymous. */
static bool identify_by_token(struct request *r, const char *secret, struct err *e) {
    struct token token = {.hash = secret_hash(r->arena, secret + strspn(secret, " "))};
    struct user user;
    if (!token_find_user(r->db, &token, &user, e)) return allow_missing(false, e);
    unsigned permissions =
        permissions_of_token(&user, token.scope) | (token.is_device ? MAY_READ_SENT : 0);
    set_caller(r, (struct caller){BY_TOKEN, user, permissions, .secret_hash = token.hash});
    return true;
}

static bool identify_by_session(struct request *r, const char *secret, struct err *e) {
    const char *hash = secret_hash(r->arena, secret);
    struct user user;
    if (!session_find_user(r->db, hash, &user, e)) return allow_missing(false, e);
    auth_adopt_session(r, &user, hash);
    return true;
}

static bool identify_by_link(struct request *r, struct err *e) {
    struct visitor visitor;
    if (!link_find_visitor(r->db, r->link_token, cookie(r, UNLOCK_COOKIE), cookie(r, GUEST_COOKIE),
                           &visitor, e)) {
        return allow_missing(false, e);
    }
    r->caller = (struct caller){visitor.permissions & MAY_VISIT_LINK ? BY_LINK : BY_NOTHING,
                                visitor.link_owner, visitor.permissions, visitor.guest_hash,
                                visitor.viewer};
    const struct guest *guest = &visitor.viewer.guest;
    if (guest->key) {
        r->cause.actor_id = arena_printf(r->arena, "guest:%lld", (long long)guest->key);
        r->cause.actor_name = arena_printf(r->arena, "(guest %s)", guest->name);
    }
    return true;
}

/* Outside WebDAV, Basic credentials are ignored and the cookie counts, since they may be meant for
 * a proxy in front of the server. */
static bool identify(struct request *r, struct err *e) {
    const char *header = http_header(r->http, "Authorization");
    r->caller = (struct caller){0};
    if (r->link_token) return identify_by_link(r, e);
    if (header && strncasecmp(header, "Bearer", 6) == 0)
        return header[6] != ' ' || identify_by_token(r, header + 7, e);
    const char *password = auth_takes_basic(r) ? http_basic_password(r->arena, header) : NULL;
    if (password) return identify_by_token(r, password, e);
    const char *session = r->client.listed_origin ? NULL : cookie(r, SESSION_COOKIE);
    if (session) return identify_by_session(r, session, e);
    if (r->http->is_local) {
        set_caller(r, (struct caller){BY_SOCKET, .permissions = permissions_of_command_line()});
    }
    return true;
}

static const char *credential_needed_for(unsigned permission) {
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
    if (r->link_token)
        return link_refuse(r->caller.viewer.link, r->caller.permissions, permission, e);
    if (r->caller.credential != BY_NOTHING) {
        return fail(e, ERR_DENIED, "This takes %s.", credential_needed_for(permission));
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
    if (!expected_id && r->route->takes_account_in_query) expected_id = query_text(r, "account");
    if (!expected_id || text_equal(expected_id, r->caller.user.id)) return true;
    return fail(e, ERR_WRONG_ACCOUNT,
                "This browser is now signed in as %s, but this page belongs to another account. "
                "Reload the page.",
                r->caller.user.name);
}

bool auth_check(struct request *r, struct err *e) {
    if (!identify(r, e) || !check_expected_account(r, e)) return false;
    if (r->caller.credential != BY_TOKEN && !client_check_origin(r, e)) return false;
    if (r->route->access != ANYONE && !auth_require(r, r->route->access, e)) return false;
    return !r->user_name || text_equal_any_case(r->user_name, r->caller.user.name) ||
           fail(e, ERR_NOT_FOUND, "This token belongs to %s. Give the app that username.",
                r->caller.user.name);
}
