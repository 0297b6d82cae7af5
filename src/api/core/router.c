#include "api/core/router.h"

#include <string.h>

#include "http/fields.h"

static size_t count_params(const char *pattern) {
    size_t count = 0;
    for (; *pattern; pattern++) count += *pattern == ':' || *pattern == '*';
    return count;
}

void router_check_table(void) {
    for (const struct route *route = routes; route->method; route++) {
        if (!route->access) die("%s %s has no access level", route->method, route->path);
        if (count_params(route->path) > ROUTE_PARAMS_MAX)
            die("%s %s has too many parameters", route->method, route->path);
    }
}

struct span {
    const char *start;
    size_t length;
};

static bool path_matches(const char *pattern, const char *path, struct span *spans) {
    while (*pattern) {
        if (*pattern == ':' || *pattern == '*') {
            size_t length = strcspn(path, *pattern == '*' ? "" : "/");
            if (length == 0) return false;
            *spans++ = (struct span){path, length};
            path += length;
            pattern += strcspn(pattern, "/");
        } else if (*pattern++ != *path++) {
            return false;
        }
    }
    return !*path || text_equal(path, "/");
}

static bool method_matches(const struct route *route, const char *method) {
    return text_equal(route->method, method) ||
           (text_equal(method, "HEAD") && text_equal(route->method, "GET"));
}

/* tus lets a client that cannot send PATCH or DELETE name them in a header. */
static const char *method_for(const struct route *route, const struct http_exchange *x) {
    if (!route->allows_method_override || !text_equal(x->method, "POST")) return x->method;
    const char *meant = http_header(x, "X-HTTP-Method-Override");
    return meant ? meant : x->method;
}

/* A link's token and a user's name do not go into r->params, so that a step finds its parameters in
 * the same positions with them and without. */
static void take_params(struct request *r, const struct span *span) {
    if (r->route->has_link_token || r->route->has_user_name) {
        *(r->route->has_link_token ? &r->link_token : &r->user_name) =
            http_decode(r->arena, span->start, span->length, false);
        span++;
    }
    for (size_t i = 0; i < COUNT(r->params) && span[i].start; i++) {
        r->params[i] = http_decode(r->arena, span[i].start, span[i].length, false);
    }
}

const char *router_prefix(const struct request *r) {
    return r->link_token ? arena_printf(r->arena, "/s/%s", http_encode(r->arena, r->link_token))
                         : "";
}

bool router_find(struct request *r, struct err *e) {
    const char *allowed = "";
    for (const struct route *route = routes; route->method; route++) {
        struct span spans[1 + COUNT(r->params)] = {0};
        if (!path_matches(route->path, r->http->path, spans)) continue;
        if (!method_matches(route, method_for(route, r->http))) {
            allowed = arena_printf(r->arena, "%s%s%s%s", allowed, *allowed ? ", " : "",
                                   route->method, text_equal(route->method, "GET") ? ", HEAD" : "");
            continue;
        }
        r->route = route;
        take_params(r, spans);
        return true;
    }

    if (!*allowed) return fail(e, ERR_NOT_FOUND, "There is nothing at this address.");
    http_add_header(r->http, "Allow", allowed);
    return fail(e, ERR_METHOD, "This address takes only %s.", allowed);
}
