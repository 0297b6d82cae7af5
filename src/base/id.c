#include "base/id.h"

#include <sodium.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

char *id_new(struct arena *a) {
    uint8_t bytes[16];
    randombytes_buf(bytes, sizeof bytes);
    int64_t now_ms = clock_wall_ms();
    for (int i = 0; i < 6; i++) bytes[i] = (uint8_t)(now_ms >> (40 - 8 * i));
    bytes[6] = 0x70 | (bytes[6] & 0x0f);
    bytes[8] = 0x80 | (bytes[8] & 0x3f);

    char hex[2 * sizeof bytes + 1];
    text_to_hex(hex, bytes, sizeof bytes);
    return arena_printf(a, "%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
}

bool id_is_valid(const char *text) {
    static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    if (!text || strlen(text) != sizeof shape - 1) return false;
    for (size_t i = 0; text[i]; i++) {
        if (!strchr(shape[i] == 'x' ? "0123456789abcdef" : "-", text[i])) return false;
    }
    return true;
}

static char *hex_of(struct arena *a, const uint8_t *bytes, size_t size) {
    char *hex = arena_new(a, 2 * size + 1);
    text_to_hex(hex, bytes, size);
    return hex;
}

char *secret_new(struct arena *a, const char *prefix) {
    uint8_t bytes[32];
    char hex[2 * sizeof bytes + 1];
    randombytes_buf(bytes, sizeof bytes);
    text_to_hex(hex, bytes, sizeof bytes);
    return arena_printf(a, "%s%s", prefix, hex);
}

char *secret_hash(struct arena *a, const char *secret) {
    uint8_t hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)secret, strlen(secret), NULL, 0);
    return hex_of(a, hash, sizeof hash);
}

char *secret_sign(struct arena *a, const char *secret, const char *claim) {
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)claim, strlen(claim));
    crypto_auth_hmacsha256_final(&state, mac);
    return hex_of(a, mac, sizeof mac);
}

bool secret_equal(const char *guess, const char *secret) {
    return guess && secret && strlen(guess) == strlen(secret) &&
           sodium_memcmp(guess, secret, strlen(secret)) == 0;
}
