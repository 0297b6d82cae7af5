/* The routes for API tokens: the caller's own under /tokens, and everyone's under /admin/tokens. */
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/accounts/accounts.h"
#include "store/accounts/users.h"

static bool is_for_admins(const struct request *r) {
    return r->route->access == MAY_MANAGE_ALL_TOKENS;
}

bool handle_token_list(struct request *r, struct err *e) {
    struct user user = is_for_admins(r) ? (struct user){0} : r->caller.user;
    const char *username = is_for_admins(r) ? query_text(r, "username") : NULL;
    struct page page;
    if (!query_paging(r, &page, e)) return false;
    if (username && !users_find_named(r->db, username, &user, e)) return false;
    return tokens_list(r->db, user.key, &page, e) && reply_page(r, &page);
}

static bool parse_token(struct request *r, struct user *user, struct token *token, struct err *e) {
    const char *username = NULL;
    const char *scope_name = scope_names[SCOPE_WRITE];
    int scope = 0;
    if (is_for_admins(r)) {
        if (!body_needs_text(r, "username", &username, e)) return false;
        if (!users_find_named(r->db, username, user, e)) return false;
    }
    if (!body_text(r, "scope", &scope_name, e) ||
        !choose(r, "scope", scope_name, scope_names, SCOPE_COUNT, &scope, e)) {
        return false;
    }
    token->scope = (enum scope)scope;
    return body_text(r, "name", &token->name, e) &&
           clean_line(r, "token's name", TOKEN_NAME_MAX_BYTES, &token->name, e);
}

bool handle_token_create(struct request *r, struct err *e) {
    struct user user = r->caller.user;
    struct token token = {.name = ""};
    const char *secret = NULL;
    json_t *json = NULL;
    if (!parse_token(r, &user, &token, e) ||
        !account_add_token(r->db, &user, r->caller.permissions, &token, &secret, e) ||
        !tokens_to_json(r->db, token.id, &json, e)) {
        return false;
    }
    json_object_set_new(json, "token", json_string(secret));
    r->reply.secret_field = "token";
    return reply_data(r, 201, json);
}

bool handle_token_revoke(struct request *r, struct err *e) {
    int64_t user_key = is_for_admins(r) ? 0 : r->caller.user.key;
    return account_revoke_token(r->db, r->params[0], user_key, e) && reply_empty(r, 204);
}
