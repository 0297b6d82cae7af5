#include "app/replica/keys.h"

#include <jansson.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define CIPHER "secretstream-xchacha20poly1305"
#define PASSES 3
#define MEMORY_BYTES (64 * MIB)

/* A header comes from the store, so it must not be able to ask for any amount of work. */
#define PASSES_MAX 16
#define MEMORY_MAX_BYTES GIB

#define DAMAGED "the bucket's sleetgarden.json is damaged"

struct wrapping {
    json_int_t passes;
    json_int_t memory_bytes;
    uint8_t salt[crypto_pwhash_SALTBYTES];
    uint8_t nonce[crypto_aead_xchacha20poly1305_ietf_NPUBBYTES];
    uint8_t wrapped[2 * REPLICA_KEY_BYTES + crypto_aead_xchacha20poly1305_ietf_ABYTES];
};

static bool derive(const struct wrapping *w, const char *passphrase, uint8_t key[REPLICA_KEY_BYTES],
                   struct err *e) {
    return crypto_pwhash(key, REPLICA_KEY_BYTES, passphrase, strlen(passphrase), w->salt,
                         (unsigned long long)w->passes, (size_t)w->memory_bytes,
                         crypto_pwhash_ALG_ARGON2ID13) == 0 ||
           fail(e, ERR_BUSY, "there is not enough memory to derive a key from s3_passphrase");
}

static const char *hex_of(struct arena *a, const uint8_t *bytes, size_t size) {
    char *hex = arena_new(a, 2 * size + 1);
    text_to_hex(hex, bytes, size);
    return hex;
}

static bool add_new_keys(struct arena *a, json_t *header, const char *library_id,
                         const char *passphrase, struct err *e) {
    struct wrapping w = {.passes = PASSES, .memory_bytes = MEMORY_BYTES};
    uint8_t keys[2 * REPLICA_KEY_BYTES];
    uint8_t wrapping_key[REPLICA_KEY_BYTES];
    randombytes_buf(w.salt, sizeof w.salt);
    randombytes_buf(w.nonce, sizeof w.nonce);
    randombytes_buf(keys, sizeof keys);
    if (!derive(&w, passphrase, wrapping_key, e)) return false;
    crypto_aead_xchacha20poly1305_ietf_encrypt(w.wrapped, NULL, keys, sizeof keys,
                                               (const uint8_t *)library_id, strlen(library_id),
                                               NULL, w.nonce, wrapping_key);
    /* clang-format off */
    json_object_update_new(header, json_pack("{ss sI sI ss ss ss}",
        "encryption", CIPHER,
        "passes", w.passes,
        "memoryBytes", w.memory_bytes,
        "salt", hex_of(a, w.salt, sizeof w.salt),
        "nonce", hex_of(a, w.nonce, sizeof w.nonce),
        "wrappedKeys", hex_of(a, w.wrapped, sizeof w.wrapped)));
    /* clang-format on */
    return true;
}

bool header_make(struct arena *a, const char *library_id, const char *passphrase,
                 const char **header, struct err *e) {
    json_t *json = json_pack("{si ss ss}", "format", REPLICA_FORMAT, "libraryId", library_id,
                             "encryption", "none");
    bool ok = !passphrase || add_new_keys(a, json, library_id, passphrase, e);
    char *text = json_dumps(json, JSON_INDENT(2));
    *header = arena_printf(a, "%s\n", text);
    free(text);
    json_decref(json);
    return ok;
}

static bool read_hex(const json_t *header, const char *name, uint8_t *bytes, size_t size) {
    const char *hex = json_string_value(json_object_get(header, name));
    return hex && text_is_hex(hex, 2 * size) &&
           sodium_hex2bin(bytes, size, hex, 2 * size, NULL, NULL, NULL) == 0;
}

static bool unwrap(const json_t *header, const char *library_id, const char *passphrase,
                   struct replica_keys *keys, struct err *e) {
    struct wrapping w = {.passes = json_integer_value(json_object_get(header, "passes")),
                         .memory_bytes =
                             json_integer_value(json_object_get(header, "memoryBytes"))};
    bool is_valid =
        w.passes >= 1 && w.passes <= PASSES_MAX && w.memory_bytes >= crypto_pwhash_MEMLIMIT_MIN &&
        w.memory_bytes <= MEMORY_MAX_BYTES && read_hex(header, "salt", w.salt, sizeof w.salt) &&
        read_hex(header, "nonce", w.nonce, sizeof w.nonce) &&
        read_hex(header, "wrappedKeys", w.wrapped, sizeof w.wrapped);
    if (!is_valid) return fail(e, ERR_CHECKSUM, DAMAGED);

    uint8_t wrapping_key[REPLICA_KEY_BYTES];
    uint8_t both[2 * REPLICA_KEY_BYTES];
    if (!derive(&w, passphrase, wrapping_key, e)) return false;
    if (crypto_aead_xchacha20poly1305_ietf_decrypt(both, NULL, NULL, w.wrapped, sizeof w.wrapped,
                                                   (const uint8_t *)library_id, strlen(library_id),
                                                   w.nonce, wrapping_key) != 0) {
        return fail(e, ERR_DENIED, "s3_passphrase is not the passphrase of this bucket");
    }
    keys->is_encrypted = true;
    memcpy(keys->content, both, REPLICA_KEY_BYTES);
    memcpy(keys->names, both + REPLICA_KEY_BYTES, REPLICA_KEY_BYTES);
    return true;
}

static bool open_json(const json_t *header, const char *own_id, const char *passphrase,
                      struct replica_keys *keys, struct err *e) {
    json_int_t format = json_integer_value(json_object_get(header, "format"));
    const char *library_id = json_string_value(json_object_get(header, "libraryId"));
    const char *encryption = json_string_value(json_object_get(header, "encryption"));
    if (format > REPLICA_FORMAT)
        return fail(e, ERR_CONFLICT, "the bucket was written by a newer release");
    bool is_encrypted = text_equal(encryption, CIPHER);
    if (format != REPLICA_FORMAT || !library_id ||
        !(is_encrypted || text_equal(encryption, "none")))
        return fail(e, ERR_CHECKSUM, DAMAGED);
    if (own_id && !text_equal(library_id, own_id)) {
        return fail(e, ERR_CONFLICT,
                    "the bucket holds another library, and was left as it is; get that one back "
                    "with `restore --from-s3`, or name another folder in s3_url");
    }
    /* Otherwise whoever can write to the bucket could switch the encryption off. */
    if (passphrase && !is_encrypted) {
        return fail(e, ERR_DENIED,
                    "the bucket is not encrypted; set s3_encrypt = false, or name another folder "
                    "in s3_url");
    }
    if (!passphrase && is_encrypted)
        return fail(e, ERR_DENIED, "the bucket is encrypted; set its s3_passphrase");
    return !is_encrypted || unwrap(header, library_id, passphrase, keys, e);
}

bool header_open(const char *header, const char *library_id, const char *passphrase,
                 struct replica_keys *keys, struct err *e) {
    *keys = (struct replica_keys){0};
    json_t *json = json_loads(header, 0, NULL);
    bool ok = open_json(json, library_id, passphrase, keys, e);
    json_decref(json);
    return ok;
}

struct hash keys_name_original(const struct replica_keys *keys, const char *sha256) {
    struct hash name;
    TEXT_COPY(name.hex, sha256);
    if (!keys->is_encrypted) return name;
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(mac, (const uint8_t *)sha256, strlen(sha256), keys->names);
    text_to_hex(name.hex, mac, sizeof mac);
    return name;
}
