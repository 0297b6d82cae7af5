/* The routes for signing in through the OpenID Connect provider.
 *
 *     POST /oidc/start -> the provider's page -> GET /oidc/callback -> POST /oidc/finish
 *
 * The callback is only the page, which posts the provider's answer on, and shows any refusal. */
#include "api/accounts/session.h"
#include "api/core/auth.h"
#include "api/core/client.h"
#include "api/core/cookie.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/accounts/identities.h"
#include "app/accounts/sign_in.h"
#include "base/clock.h"
#include "base/id.h"
#include "http/fields.h"
#include "publish/oidc/provider.h"

#define FLOW_COOKIE "sleetgarden_oidc"
#define PROVIDER_TIMEOUT_MS (10 * SECOND_MS) /* with the wait for a thread */

struct oidc_request {
    struct password_proof proof; /* first, for handle_password_proof_verify */
    struct request *request;
    struct task task;
    struct err err;
    struct oidc_flow flow;
    const char *url;
    const char *code; /* set when the browser has come back */
    struct identity_sign_in sign_in;
};

static bool begin_flow(struct request *r, const char *secret, struct err *e) {
    struct oidc_request *state = REQUEST_STATE(r, struct oidc_request);
    state->request = r;
    state->proof.throttle = auth_throttle(r);
    state->flow = (struct oidc_flow){
        .settings = r->settings,
        .arena = r->arena,
        .redirect_uri = arena_printf(r->arena, "%s/oidc/callback", r->client.base_url),
        .secret = secret};
    if (!r->settings->oidc_issuer)
        return fail(e, ERR_CONFLICT, "This server has no provider to sign in through.");
    return throttle_provider_call(&state->proof.throttle, e);
}

static const char *flow_cookie(struct request *r) {
    const char *secret = http_cookie(r->arena, http_header(r->http, "Cookie"), FLOW_COOKIE);
    return secret ? secret : "";
}

bool handle_oidc_parse_start(struct request *r, struct err *e) {
    return begin_flow(r, secret_new(r->arena, ""), e);
}

bool handle_oidc_parse_link(struct request *r, struct err *e) {
    if (!handle_oidc_parse_start(r, e)) return false;
    struct password_proof *proof = r->state;
    return body_text(r, "password", &proof->password, e) &&
           password_proof_begin(proof, &r->caller.user, e);
}

/* The state shows that this browser began the sign-in. Without that check, a stranger's code could
 * sign it in to the stranger's account. */
bool handle_oidc_parse_finish(struct request *r, struct err *e) {
    if (!begin_flow(r, flow_cookie(r), e)) return false;
    struct oidc_request *state = r->state;
    const char *given = NULL;
    if (!body_needs_text(r, "authorizationCode", &state->code, e) ||
        !body_needs_text(r, "state", &given, e) ||
        !body_text(r, "invitation", &state->sign_in.invitation, e) ||
        !body_username(r, &state->sign_in.username, e)) {
        return false;
    }
    return (*state->flow.secret && secret_equal(given, oidc_state(&state->flow))) ||
           fail(e, ERR_DENIED,
                "This sign-in has expired, or began in another browser. Start it again.");
}

static void call_provider(struct task *task, UNUSED void *thread_state) {
    struct oidc_request *state = CONTAINER_OF(task, struct oidc_request, task);
    bool ok = state->code
                  ? oidc_redeem(&state->flow, state->code, &state->sign_in.identity, &state->err)
                  : oidc_authorization_url(&state->flow, &state->url, &state->err);
    if (ok) state->err.code = ERR_NONE;
}

static void on_provider_called(struct task *task) {
    struct oidc_request *state = CONTAINER_OF(task, struct oidc_request, task);
    request_resume(state->request, &state->err);
}

void handle_oidc_call(struct request *r) {
    struct oidc_request *state = r->state;
    state->flow.deadline_ms = clock_monotonic_ms() + PROVIDER_TIMEOUT_MS;
    state->task = (struct task){.run = call_provider, .done = on_provider_called};
    pool_submit_for(r->api->provider_calls, &state->task, client_key(r));
}

bool handle_oidc_start(struct request *r, UNUSED struct err *e) {
    const struct oidc_request *state = r->state;
    cookie_set(r, FLOW_COOKIE, state->flow.secret, OIDC_FLOW_LIFETIME_MS);
    return reply_data(r, 200, json_pack("{ss}", "url", state->url));
}

bool handle_oidc_link(struct request *r, struct err *e) {
    const struct oidc_request *state = r->state;
    return identity_expect_link(r->db, &r->caller.user, secret_hash(r->arena, state->flow.secret),
                                e) &&
           handle_oidc_start(r, e);
}

bool handle_oidc_finish(struct request *r, struct err *e) {
    struct oidc_request *state = r->state;
    struct identity_sign_in *sign_in = &state->sign_in;
    sign_in->flow_hash = secret_hash(r->arena, state->flow.secret);
    sign_in->signed_in_key = r->caller.credential == BY_SESSION ? r->caller.user.key : 0;
    if (sign_in->invitation) r->cause.actor_name = "(invitation link)";
    if (!identity_sign_in(r->db, sign_in, e)) return false;
    if (sign_in->outcome == IDENTITY_NEEDS_CODE)
        return reply_data(r, 202, json_pack("{sb}", "needsCode", true));
    if (sign_in->outcome == IDENTITY_LINKED) return reply_empty(r, 204);
    return reply_new_session(r, &sign_in->user, 200, e);
}

bool handle_oidc_second_factor(struct request *r, struct err *e) {
    struct user user;
    return identity_resume(r->db, secret_hash(r->arena, flow_cookie(r)), &user, e) &&
           reply_new_session(r, &user, 200, e);
}

bool handle_oidc_unlink(struct request *r, struct err *e) {
    return identity_unlink(r->db, &r->caller.user, e) && reply_empty(r, 204);
}
