/* SHA-256 of content, as lower-case hexadecimal. */
#pragma once

#include <stddef.h>

#define SHA256_DIGITS 64

struct sha256 {
    char hex[SHA256_DIGITS + 1];
};

struct sha256 sha256_of(const void *bytes, size_t size);

struct digest;
struct digest *digest_open(void);
void digest_add(struct digest *digest, const void *bytes, size_t size);
struct sha256 digest_result(struct digest *digest); /* Once. */
void digest_close(struct digest *digest);           /* NULL is allowed. */
