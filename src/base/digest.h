/* Computes hashes of file contents, and gives them as lower-case hexadecimal text. */
#pragma once

#include <stddef.h>

#define SHA256_DIGITS 64

struct hash {
    char hex[SHA256_DIGITS + 1];
};

struct hash sha256_of(const void *bytes, size_t size);

/* SHA-1 and MD5 are used only for checksums that clients send or ask for. */
enum digest_kind { DIGEST_SHA256, DIGEST_SHA1, DIGEST_MD5, DIGEST_KIND_COUNT };
extern const char *const digest_names[DIGEST_KIND_COUNT];

struct digest;
struct digest *digest_open(enum digest_kind kind);
void digest_add(struct digest *digest, const void *bytes, size_t size);
struct hash digest_result(struct digest *digest); /* Call it only once. */
void digest_close(struct digest *digest);         /* NULL is allowed. */
