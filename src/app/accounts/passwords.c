#include "app/accounts/passwords.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* Returns the password in Unicode form NFC, for the caller to free. Keyboards differ in whether
 * they send an accented letter as one character or as two. */
static char *normalise(const char *password) {
    char *text = (char *)utf8proc_NFC((const uint8_t *)password);
    if (!text) text = strdup(password); /* it is not UTF-8 */
    if (!text) die("cannot allocate a password");
    return text;
}

static bool hash_into(char hash[crypto_pwhash_STRBYTES], const char *password) {
    return crypto_pwhash_str_alg(
               hash, password, strlen(password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
               crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) == 0;
}

bool password_hash(struct arena *a, const char *password, const char **hash, struct err *e) {
    char *text = arena_new(a, crypto_pwhash_STRBYTES);
    char *normal = normalise(password);
    bool ok = hash_into(text, normal);
    free(normal);
    *hash = text;
    return ok ||
           fail(e, ERR_BUSY, "The server has too little memory to hash a password. Try again.");
}

static bool verify(const char *hash, const char *password) {
    if (hash) return crypto_pwhash_str_verify(hash, password, strlen(password)) == 0;
    char discarded[crypto_pwhash_STRBYTES];
    hash_into(discarded, password);
    return false;
}

/* The password is also tried as it was typed. A library may still hold hashes from before passwords
 * were normalised, and no migration can convert them. */
bool password_matches(const char *hash, const char *password) {
    char *normal = normalise(password);
    bool matches = verify(hash, normal);
    if (!matches && strcmp(normal, password) != 0) matches = verify(hash, password);
    free(normal);
    return matches;
}
