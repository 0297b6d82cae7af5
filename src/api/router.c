#include "api/router.h"

#include <string.h>

#include "http/fields.h"

void router_check_table(void) {
    for (const struct route *route = routes; route->method; route++) {
        if (!route->access) die("%s %s has no access level", route->method, route->path);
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
static const char *method_of(const struct http_exchange *x) {
    const char *meant =
        text_after(x->path, "/tus") ? http_header(x, "X-HTTP-Method-Override") : NULL;
    return meant && text_equal(x->method, "POST") ? meant : x->method;
}

bool router_find(struct request *r, struct err *e) {
    const char *allowed = "";
    for (const struct route *route = routes; route->method; route++) {
        struct span spans[COUNT(r->params)] = {0};
        if (!path_matches(route->path, r->http->path, spans)) continue;
        if (!method_matches(route, method_of(r->http))) {
            allowed = arena_printf(r->arena, "%s%s%s%s", allowed, *allowed ? ", " : "",
                                   route->method, text_equal(route->method, "GET") ? ", HEAD" : "");
            continue;
        }
        r->route = route;
        for (size_t i = 0; i < COUNT(spans) && spans[i].start; i++) {
            r->params[i] = http_decode(r->arena, spans[i].start, spans[i].length, false);
        }
        return true;
    }

    if (!*allowed) return fail(e, ERR_NOT_FOUND, "There is nothing at this address.");
    http_add_header(r->http, "Allow", allowed);
    return fail(e, ERR_METHOD, "This address takes only %s.", allowed);
}
