#include "publish/oidc/id_token.h"

#include <cjose/cjose.h>
#include <string.h>

#include "base/id.h"
#include "base/text.h"

#define CLOCK_SKEW_MS (5 * MINUTE_MS)
#define SUBJECT_MAX_BYTES 255

/* Only those with a public key. "none" signs nothing, and HMAC could be keyed with a public key. */
static const char *const algorithms[] = {"RS256", "RS384", "RS512", "PS256", "PS384",
                                         "PS512", "ES256", "ES384", "ES512"};

static const char *member(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

bool json_names_text(const json_t *json, const char *text) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (text_equal(json_string_value(json_array_get(json, i)), text)) return true;
    }
    return text_equal(json_string_value(json), text);
}

static bool may_have_signed(const json_t *key, const json_t *header) {
    const char *id = member(header, "kid");
    const char *use = member(key, "use");
    return text_equal(member(key, "kty"), *member(header, "alg") == 'E' ? "EC" : "RSA") &&
           (!id || text_equal(id, member(key, "kid"))) && (!use || text_equal(use, "sig"));
}

static bool is_signed(cjose_jws_t *jws, const json_t *key_set) {
    const json_t *header = cjose_jws_get_protected(jws);
    const json_t *keys = json_object_get(key_set, "keys");
    const char *algorithm = member(header, "alg");
    if (!algorithm || text_index(algorithm, algorithms, COUNT(algorithms)) < 0) return false;
    bool is_valid = false;
    for (size_t i = 0; !is_valid && i < json_array_size(keys); i++) {
        json_t *key = json_array_get(keys, i);
        cjose_jwk_t *jwk = may_have_signed(key, header) ? cjose_jwk_import_json(key, NULL) : NULL;
        if (!jwk) continue;
        is_valid = cjose_jws_verify(jws, jwk, NULL);
        cjose_jwk_release(jwk);
    }
    return is_valid;
}

/* Completes "The provider's ID token ...". NULL if nothing is wrong. */
static const char *fault_of(const json_t *claims, const struct id_token_terms *terms) {
    const json_t *audience = json_object_get(claims, "aud");
    const char *party = member(claims, "azp");
    const char *subject = member(claims, "sub");
    bool is_ours = json_names_text(audience, terms->client_id) &&
                   (party ? text_equal(party, terms->client_id) : json_array_size(audience) <= 1);
    double expires_ms = json_number_value(json_object_get(claims, "exp")) * SECOND_MS;

    if (!text_equal(member(claims, "iss"), terms->issuer)) return "is from another issuer";
    if (!is_ours) return "is for another client";
    if (!secret_equal(member(claims, "nonce"), terms->nonce)) return "is for another sign-in";
    if (expires_ms < (double)(terms->now_ms - CLOCK_SKEW_MS))
        return "has expired; check the clocks of both servers";
    return subject && *subject && strlen(subject) <= SUBJECT_MAX_BYTES ? NULL : "names no subject";
}

bool id_token_check(struct arena *a, const char *token, const json_t *key_set,
                    const struct id_token_terms *terms, const char **subject, struct err *e) {
    cjose_jws_t *jws = cjose_jws_import(token, strlen(token), NULL);
    uint8_t *payload = NULL;
    size_t size = 0;
    const char *fault = "is not signed by one of its RSA or elliptic-curve keys";
    if (jws && is_signed(jws, key_set) && cjose_jws_get_plaintext(jws, &payload, &size, NULL)) {
        json_t *claims = json_loadb((const char *)payload, size, JSON_REJECT_DUPLICATES, NULL);
        fault = fault_of(claims, terms);
        *subject = arena_text(a, member(claims, "sub"));
        json_decref(claims);
    }
    if (jws) cjose_jws_release(jws);
    return !fault || fail(e, ERR_PROVIDER, "The provider's ID token %s.", fault);
}
