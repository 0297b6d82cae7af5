#include "publish/oidc/provider.h"

#include <sodium.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/id.h"
#include "base/text.h"
#include "publish/oidc/id_token.h"
#include "publish/transfer.h"

#define ANSWER_MAX_BYTES (256 * KIB)

/* What the provider's description says. */
struct provider {
    const char *issuer;
    const char *authorization_endpoint;
    const char *token_endpoint;
    const char *jwks_uri;
    bool wants_secret_in_body;
};

/* Without TLS, anyone on the way could answer in the provider's name. */
static bool parse_secure_url(struct arena *a, const char *address, struct url *url) {
    return address && url_parse(a, address, url) && url_is_http(url) &&
           (text_equal(url->scheme, "https") || url_is_loopback(url));
}

bool oidc_check_settings(const struct settings *settings, struct err *e) {
    if (!settings->oidc_issuer && !settings->oidc_client_id && !settings->oidc_client_secret)
        return true;
    if (!settings->oidc_issuer || !settings->oidc_client_id)
        return fail(e, ERR_INVALID, "set both oidc_issuer and oidc_client_id, or no oidc_ setting");
    struct arena a = {0};
    struct url url;
    bool is_secure = parse_secure_url(&a, settings->oidc_issuer, &url);
    arena_release(&a);
    return is_secure ||
           fail(e, ERR_INVALID, "oidc_issuer must begin with https://, unless it is on loopback");
}

static const char *escape(struct arena *a, const char *text) {
    char *escaped = curl_easy_escape(NULL, text, 0);
    if (!escaped) die("cannot allocate for libcurl");
    const char *copy = arena_text(a, escaped);
    curl_free(escaped);
    return copy;
}

static size_t on_answer(char *bytes, UNUSED size_t one, size_t size, void *context) {
    struct buffer *answer = context;
    if (answer->size + size > ANSWER_MAX_BYTES) return 0;
    buffer_add(answer, bytes, size);
    return size;
}

struct call {
    const char *what; /* completes "when asked for ..." */
    const char *address;
    const char *form; /* makes it a POST */
    const char *user, *password;
};

/* The caller owns the answer, which is NULL after a failure. */
static json_t *fetch_json(const struct oidc_flow *flow, struct call call, struct err *e) {
    struct url url;
    if (!parse_secure_url(flow->arena, call.address, &url)) {
        err_set(e, ERR_PROVIDER, "The provider names no https address for %s.", call.what);
        return NULL;
    }
    url.user = call.user;
    url.password = call.password;
    struct transfer transfer = {0};
    struct buffer answer = {0};
    transfer_open(&transfer, call.address, &url, "http,https");
    transfer_add_to_list(&transfer, "Accept: application/json");
    long timeout_ms = (long)LARGER(flow->deadline_ms - clock_monotonic_ms(), 1);
    curl_easy_setopt(transfer.easy, CURLOPT_TIMEOUT_MS, timeout_ms);
    curl_easy_setopt(transfer.easy, CURLOPT_HTTPHEADER, transfer.list);
    curl_easy_setopt(transfer.easy, CURLOPT_WRITEFUNCTION, on_answer);
    curl_easy_setopt(transfer.easy, CURLOPT_WRITEDATA, &answer);
    if (call.form) curl_easy_setopt(transfer.easy, CURLOPT_POSTFIELDS, call.form);
    CURLcode result = curl_easy_perform(transfer.easy);
    long status = transfer_status(&transfer);
    transfer_close(&transfer);
    json_t *json = answer.size ? json_loadb(answer.bytes, answer.size, 0, NULL) : NULL;
    buffer_release(&answer);
    if (result == CURLE_OK && status == 200 && json_is_object(json)) return json;

    const char *error = json_string_value(json_object_get(json, "error"));
    if (result != CURLE_OK) {
        err_set(e, ERR_PROVIDER,
                "The provider cannot be reached (%s). Try again later, or use your password.",
                curl_easy_strerror(result));
    } else {
        err_set(e, ERR_PROVIDER, "When asked for %s, the provider answered %ld (%s).", call.what,
                status, error ? text_repair(flow->arena, error, 60) : "no JSON that says more");
    }
    json_decref(json);
    return NULL;
}

static const char *copy_member(struct arena *a, const json_t *object, const char *name) {
    return arena_text(a, json_string_value(json_object_get(object, name)));
}

static bool discover(const struct oidc_flow *flow, struct provider *provider, struct err *e) {
    struct arena *a = flow->arena;
    const char *issuer = flow->settings->oidc_issuer;
    const char *address = arena_printf(a, "%s/.well-known/openid-configuration", issuer);
    json_t *json = fetch_json(flow, (struct call){.what = "its description", address}, e);
    if (!json) return false;
    const json_t *methods = json_object_get(json, "token_endpoint_auth_methods_supported");
    *provider = (struct provider){
        .issuer = copy_member(a, json, "issuer"),
        .authorization_endpoint = copy_member(a, json, "authorization_endpoint"),
        .token_endpoint = copy_member(a, json, "token_endpoint"),
        .jwks_uri = copy_member(a, json, "jwks_uri"),
        .wants_secret_in_body = methods && !json_names_text(methods, "client_secret_basic"),
    };
    json_decref(json);

    const char *rest = text_after(provider->issuer, issuer);
    return text_equal(rest, "") || text_equal(rest, "/") ||
           fail(e, ERR_PROVIDER, "The provider calls itself \"%s\", which is not oidc_issuer.",
                text_repair(a, provider->issuer ? provider->issuer : "", 200));
}

static const char *derive(const struct oidc_flow *flow, const char *name) {
    return secret_sign(flow->arena, flow->secret, name);
}

const char *oidc_state(const struct oidc_flow *flow) {
    return derive(flow, "state");
}

static const char *pkce_challenge(const struct oidc_flow *flow) {
    enum { VARIANT = sodium_base64_VARIANT_URLSAFE_NO_PADDING };
    const char *verifier = derive(flow, "verifier");
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)verifier, strlen(verifier));
    size_t capacity = sodium_base64_encoded_len(sizeof hash, VARIANT);
    return sodium_bin2base64(arena_new(flow->arena, capacity), capacity, hash, sizeof hash,
                             VARIANT);
}

bool oidc_authorization_url(const struct oidc_flow *flow, const char **url, struct err *e) {
    struct arena *a = flow->arena;
    struct provider provider;
    struct url endpoint;
    if (!discover(flow, &provider, e)) return false;
    if (!parse_secure_url(a, provider.authorization_endpoint, &endpoint))
        return fail(e, ERR_PROVIDER, "The provider names no https address for signing in.");
    *url = arena_printf(a,
                        "%s%cresponse_type=code&scope=openid&client_id=%s&redirect_uri=%s&state=%s"
                        "&nonce=%s&code_challenge=%s&code_challenge_method=S256",
                        provider.authorization_endpoint, endpoint.query ? '&' : '?',
                        escape(a, flow->settings->oidc_client_id), escape(a, flow->redirect_uri),
                        oidc_state(flow), derive(flow, "nonce"), pkce_challenge(flow));
    return true;
}

/* OAuth has the client's id and secret escaped even inside Basic authentication. */
static struct call token_call(const struct oidc_flow *flow, const struct provider *provider,
                              const char *code) {
    struct arena *a = flow->arena;
    const char *id = escape(a, flow->settings->oidc_client_id);
    const char *secret = flow->settings->oidc_client_secret;
    struct call call = {.what = "a token", .address = provider->token_endpoint};
    call.form =
        arena_printf(a, "grant_type=authorization_code&code=%s&redirect_uri=%s&code_verifier=%s",
                     escape(a, code), escape(a, flow->redirect_uri), derive(flow, "verifier"));
    if (secret && !provider->wants_secret_in_body) {
        call.user = id;
        call.password = escape(a, secret);
        return call;
    }
    call.form = arena_printf(a, "%s&client_id=%s", call.form, id);
    if (secret) call.form = arena_printf(a, "%s&client_secret=%s", call.form, escape(a, secret));
    return call;
}

bool oidc_redeem(const struct oidc_flow *flow, const char *code, struct identity *identity,
                 struct err *e) {
    struct provider provider;
    if (!discover(flow, &provider, e)) return false;
    json_t *tokens = fetch_json(flow, token_call(flow, &provider, code), e);
    if (!tokens) return false;
    const char *token = copy_member(flow->arena, tokens, "id_token");
    json_decref(tokens);
    if (!token) return fail(e, ERR_PROVIDER, "The provider gave no ID token.");

    json_t *keys = fetch_json(flow, (struct call){.what = "its keys", provider.jwks_uri}, e);
    if (!keys) return false;
    struct id_token_terms terms = {provider.issuer, flow->settings->oidc_client_id,
                                   derive(flow, "nonce"), clock_wall_ms()};
    identity->issuer = flow->settings->oidc_issuer;
    bool ok = id_token_check(flow->arena, token, keys, &terms, &identity->subject, e);
    json_decref(keys);
    return ok;
}
