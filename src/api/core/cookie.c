#include "api/core/cookie.h"

#include "api/core/reply.h"
#include "api/core/router.h"

void cookie_set(struct request *r, const char *name, const char *value, int64_t lifetime_ms) {
    reply_header(r, "Set-Cookie",
                 arena_printf(r->arena, "%s=%s; Path=%s; Max-Age=%lld; HttpOnly; SameSite=Lax%s",
                              name, value, r->link_token ? router_prefix(r) : "/",
                              (long long)(lifetime_ms / SECOND_MS),
                              r->client.is_secure ? "; Secure" : ""));
}
