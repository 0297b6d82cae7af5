#include "api/core/client.h"

#include <string.h>

#include "base/id.h"
#include "model/sender.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static bool is_made_of(const char *text, const char *allowed, size_t max_length) {
    return text && *text && !text[strspn(text, allowed)] && strlen(text) <= max_length;
}

static bool is_host(const char *text) {
    return is_made_of(text, LETTERS_AND_DIGITS ".-_:[]", 260);
}

static bool is_trusted(const struct settings *settings, const char *address) {
    for (size_t i = 0; i < settings->trusted_proxies.count; i++) {
        if (network_contains(&settings->trusted_proxies.items[i], address)) return true;
    }
    return false;
}

/* Each proxy appends the address of its peer to X-Forwarded-For, and a client can forge the start
 * of the list. So this walks back from the end for as long as the addresses are trusted proxies. */
static const char *forwarded_address(struct request *r) {
    const char *address = r->http->peer;
    for (size_t i = r->http->header_count; i-- > 0;) {
        if (!text_equal_any_case(r->http->headers[i].name, "X-Forwarded-For")) continue;
        char *list = arena_printf(r->arena, ",%s", r->http->headers[i].value);
        for (char *comma; (comma = strrchr(list, ',')); *comma = '\0') {
            const char *earlier = text_trim(comma + 1);
            if (!is_trusted(r->settings, address) || !address_is_valid(earlier)) return address;
            address = earlier;
        }
    }
    return address;
}

static const char *first_item(struct request *r, const char *header) {
    const char *list = http_header(r->http, header);
    return list ? arena_copy(r->arena, list, strcspn(list, ", ")) : NULL;
}

static bool is_own_origin(const struct request *r, const char *origin) {
    const char *host = text_after(origin, "https://");
    if (!host) host = text_after(origin, "http://");
    return text_equal_any_case(host, r->client.host) ||
           text_equal_any_case(origin, r->settings->public_url);
}

/* The server's own origin may be listed by mistake, and its page needs its cookies. */
static bool is_listed_origin(const struct request *r, const char *origin) {
    const struct origins *listed = &r->settings->cors_origins;
    return text_index(origin, listed->items, listed->count) >= 0 && !is_own_origin(r, origin);
}

void client_identify(struct request *r) {
    struct client *client = &r->client;
    bool is_proxied = is_trusted(r->settings, r->http->peer);
    client->address = is_proxied ? forwarded_address(r) : r->http->peer;

    client->host = is_proxied ? first_item(r, "X-Forwarded-Host") : NULL;
    if (!is_host(client->host)) client->host = http_header(r->http, "Host");
    if (!is_host(client->host)) client->host = "localhost";

    bool is_https = is_proxied && text_equal_any_case(first_item(r, "X-Forwarded-Proto"), "https");
    client->base_url = r->settings->public_url ? r->settings->public_url
                                               : arena_printf(r->arena, "http%s://%s",
                                                              is_https ? "s" : "", client->host);
    if (r->http->is_local && r->api->own_url) client->base_url = r->api->own_url;

    /* Origin tells which scheme the browser really uses. It would drop a Secure cookie on HTTP. */
    const char *origin = http_header(r->http, "Origin");
    client->is_secure = is_https || text_after(origin ? origin : client->base_url, "https://");
    if (origin && is_listed_origin(r, origin)) client->listed_origin = origin;
}

size_t client_key(const struct request *r) {
    const struct share *link = r->caller.viewer.link;
    if (link) return sender_client_key((struct sender){link->owner_key, link->key});
    if (r->caller.user.key) return sender_client_key((struct sender){r->caller.user.key, 0});
    return text_hash(address_group_of(r->client.address).text);
}

const char *client_correlation_id(struct request *r) {
    const char *given = http_header(r->http, "X-Correlation-Id");
    return is_made_of(given, LETTERS_AND_DIGITS "._-:", 128) ? given : id_new(r->arena);
}

/* Browsers add Sec-Fetch-Site or Origin to every request that can change something, and a page
 * cannot forge them. A request with neither comes from a program, which does not send a person's
 * cookie without being asked. */
bool client_check_origin(struct request *r, struct err *e) {
    const char *method = r->http->method;
    if (text_equal(method, "GET") || text_equal(method, "HEAD") || text_equal(method, "OPTIONS")) {
        return true;
    }
    /* A listed site has no cookies, so a route that needs a credential refuses it by itself. */
    bool needs_credential = r->route->is_signed || (r->route->access != ANYONE && !r->link_token);
    if (r->client.listed_origin && needs_credential) return true;

    const char *site = http_header(r->http, "Sec-Fetch-Site");
    const char *origin = http_header(r->http, "Origin");
    if (site ? text_equal(site, "same-origin") || text_equal(site, "none")
             : !origin || is_own_origin(r, origin)) {
        return true;
    }
    return fail(e, ERR_CROSS_SITE,
                "This request came from another site. Behind a proxy, pass on the Host header or "
                "set public_url; a script can use an API token.");
}
