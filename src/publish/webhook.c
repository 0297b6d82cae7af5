#include "publish/webhook.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#include "base/text.h"

#define SECRET_PREFIX "whsec_"
#define KEY_MIN_BYTES 24
#define KEY_NEW_BYTES 32
#define KEY_MAX_BYTES 64
#define BASE64 sodium_base64_VARIANT_ORIGINAL

static char *prefixed_base64(struct arena *a, const char *prefix, const unsigned char *bytes,
                             size_t size) {
    char text[sodium_base64_ENCODED_LEN(KEY_MAX_BYTES, BASE64)];
    return arena_printf(a, "%s%s", prefix,
                        sodium_bin2base64(text, sizeof text, bytes, size, BASE64));
}

char *webhook_secret_new(struct arena *a) {
    unsigned char key[KEY_NEW_BYTES];
    randombytes_buf(key, sizeof key);
    return prefixed_base64(a, SECRET_PREFIX, key, sizeof key);
}

/* NULL if the secret is malformed. */
static char *sign(struct arena *a, const char *secret, const char *timestamp,
                  const struct message *message) {
    const char *encoded = secret ? text_after(secret, SECRET_PREFIX) : NULL;
    unsigned char key[KEY_MAX_BYTES];
    size_t size = 0;
    if (!encoded ||
        sodium_base642bin(key, sizeof key, encoded, strlen(encoded), NULL, &size, NULL, BASE64) ||
        size < KEY_MIN_BYTES)
        return NULL;

    const char *parts[] = {message->id, ".", timestamp, ".", message->body};
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key, size);
    for (size_t i = 0; i < COUNT(parts); i++) {
        crypto_auth_hmacsha256_update(&state, (const unsigned char *)parts[i], strlen(parts[i]));
    }
    crypto_auth_hmacsha256_final(&state, mac);
    return prefixed_base64(a, "v1,", mac, sizeof mac);
}

bool webhook_parse_url(struct arena *a, const char *text, struct url *url, struct err *e) {
    return (url_parse(a, text, url) && url_is_http(url)) ||
           fail(e, ERR_INVALID,
                "a webhook's URL is http[s]://[USER:PASSWORD@]HOST[:PORT][/PATH][?QUERY], of at "
                "most %d bytes",
                URL_MAX_BYTES);
}

bool webhook_compose(struct arena *a, const struct delivery *delivery, int64_t now_ms,
                     struct post *post, struct err *e) {
    const struct message *message = &delivery->message;
    const char *timestamp = arena_printf(a, "%" PRId64, (int64_t)(now_ms / SECOND_MS));
    const char *signature = sign(a, delivery->secret, timestamp, message);
    if (!signature) return fail(e, ERR_INVALID, "the webhook's signing secret is malformed");
    *post = (struct post){
        .address = delivery->url,
        .headers = {post_header(a, "webhook-id", message->id),
                    post_header(a, "webhook-timestamp", timestamp),
                    post_header(a, "webhook-signature", signature),
                    post_header(a, "X-Correlation-Id", message->correlation_id)},
        .json = message->body,
    };
    return webhook_parse_url(a, delivery->url, &post->url, e);
}
