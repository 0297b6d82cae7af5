/* The calls to an OpenID Connect provider, for the code flow with PKCE. They block, so run them on
 * a thread of their own. A failure of the provider is ERR_PROVIDER.
 *
 * The provider's description and keys are fetched anew for each sign-in. Sign-ins are rare, and so
 * a rotated key counts at once, and a provider that is down holds up nothing else. */
#pragma once

#include "base/arena.h"
#include "base/err.h"
#include "model/account.h"
#include "model/settings/settings.h"

struct oidc_flow {
    const struct settings *settings;
    struct arena *arena;
    const char *redirect_uri;
    int64_t deadline_ms; /* by the monotonic clock, for all requests together */

    /* Only the browser that began the flow holds this. The state, the nonce and the PKCE verifier
     * are derived from it, so the server stores nothing for a stranger. */
    const char *secret;
};

/* Whether the settings are complete, or all absent. */
MUST_USE bool oidc_check_settings(const struct settings *settings, struct err *e);

const char *oidc_state(const struct oidc_flow *flow); /* It does not block. */

/* Where to send the browser. */
MUST_USE bool oidc_authorization_url(const struct oidc_flow *flow, const char **url, struct err *e);

/* Trades the code that the browser has brought back for the person's identity. */
MUST_USE bool oidc_redeem(const struct oidc_flow *flow, const char *code, struct identity *identity,
                          struct err *e);
