#include "app/passwords.h"

#include <sodium.h>
#include <string.h>

static bool hash_into(char hash[crypto_pwhash_STRBYTES], const char *password) {
    return crypto_pwhash_str_alg(
               hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
               crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) == 0;
}

bool password_hash(struct arena *a, const char *password, const char **hash, struct err *e) {
    char *text = arena_new(a, crypto_pwhash_STRBYTES);
    *hash = text;
    return hash_into(text, password) ||
           fail(e, ERR_BUSY, "The server has too little memory to hash a password. Try again.");
}

bool password_matches(const char *hash, const char *password) {
    if (hash) return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    char discarded[crypto_pwhash_STRBYTES];
    hash_into(discarded, password);
    return false;
}
