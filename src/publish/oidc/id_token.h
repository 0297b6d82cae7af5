/* Checks an ID token's signature and claims, as OpenID Connect Core asks in section 3.1.3.7. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/err.h"

struct id_token_terms {
    const char *issuer;
    const char *client_id;
    const char *nonce;
    int64_t now_ms;
};

/* `key_set` is the provider's JWKS. Any fault is ERR_PROVIDER. */
MUST_USE bool id_token_check(struct arena *a, const char *token, const json_t *key_set,
                             const struct id_token_terms *terms, const char **subject,
                             struct err *e);

/* Whether `json` is that text, or an array that holds it. */
bool json_names_text(const json_t *json, const char *text);
