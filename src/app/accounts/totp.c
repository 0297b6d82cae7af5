#include "app/accounts/totp.h"

#include <openssl/hmac.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "base/err.h"
#include "base/id.h"

#define STEP_MS (30 * SECOND_MS)
#define KEY_BYTES 20
#define SECRET_LENGTH (KEY_BYTES * 8 / 5)

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

char *base32_random(struct arena *a, size_t length) {
    char *text = arena_new(a, length + 1);
    for (size_t i = 0; i < length; i++) text[i] = alphabet[randombytes_uniform(32)];
    return text;
}

char *totp_secret_new(struct arena *a) {
    return base32_random(a, SECRET_LENGTH);
}

static void decode_secret(const char *secret, uint8_t key[KEY_BYTES]) {
    memset(key, 0, KEY_BYTES);
    for (size_t bit = 0; bit < 5 * SMALLER(strspn(secret, alphabet), SECRET_LENGTH); bit++) {
        ptrdiff_t value = strchr(alphabet, secret[bit / 5]) - alphabet;
        if (value >> (4 - bit % 5) & 1) key[bit / 8] |= (uint8_t)(0x80 >> bit % 8);
    }
}

static bool is_code_of(const uint8_t key[KEY_BYTES], int64_t step, const char *code) {
    uint64_t counter = htobe64((uint64_t)step);
    uint8_t mac[20];
    if (!HMAC(EVP_sha1(), key, KEY_BYTES, (const uint8_t *)&counter, sizeof counter, mac, NULL))
        die("libcrypto has no HMAC-SHA-1");
    uint32_t number = 0;
    memcpy(&number, mac + (mac[sizeof mac - 1] & 0xf), sizeof number);
    char right[8];
    snprintf(right, sizeof right, "%06u", (be32toh(number) & INT32_MAX) % 1000000);
    return secret_equal(code, right);
}

int64_t totp_find_step(const char *secret, const char *code, int64_t now_ms) {
    uint8_t key[KEY_BYTES];
    decode_secret(secret, key);
    for (int64_t step = now_ms / STEP_MS + 1; step >= now_ms / STEP_MS - 1; step--) {
        if (is_code_of(key, step, code)) return step;
    }
    return 0;
}
