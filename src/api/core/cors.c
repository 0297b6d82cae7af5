#include "api/core/cors.h"

#include "api/core/reply.h"

#define PREFLIGHT_KEPT_S "600"

/* The wildcard does not cover Authorization. */
bool cors_answer_preflight(struct request *r) {
    if (!r->client.listed_origin || !text_equal(r->http->method, "OPTIONS") ||
        !http_header(r->http, "Access-Control-Request-Method")) {
        return false;
    }
    reply_header(r, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    reply_header(r, "Access-Control-Allow-Headers", "Authorization, *");
    reply_header(r, "Access-Control-Max-Age", PREFLIGHT_KEPT_S);
    return reply_empty(r, 204);
}

/* Vary keeps a browser from reusing, for another site, a thumbnail that it has cached. */
void cors_add_headers(struct request *r) {
    if (r->settings->cors_origins.count > 0) http_add_header(r->http, "Vary", "Origin");
    if (!r->client.listed_origin || r->link_token) return;
    http_add_header(r->http, "Access-Control-Allow-Origin", r->client.listed_origin);
    http_add_header(r->http, "Access-Control-Expose-Headers", "*");
}
