#include "base/digest.h"

#include <openssl/evp.h>
#include <stdlib.h>

#include "base/err.h"
#include "base/text.h"

struct digest {
    EVP_MD_CTX *context;
};

struct digest *digest_open(void) {
    struct digest *digest = HEAP_NEW(struct digest);
    digest->context = EVP_MD_CTX_new();
    if (!digest->context || !EVP_DigestInit_ex(digest->context, EVP_sha256(), NULL)) {
        die("OpenSSL cannot start a digest");
    }
    return digest;
}

void digest_add(struct digest *digest, const void *bytes, size_t size) {
    if (!EVP_DigestUpdate(digest->context, bytes, size)) die("OpenSSL cannot add to a digest");
}

struct sha256 digest_result(struct digest *digest) {
    unsigned char bytes[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (!EVP_DigestFinal_ex(digest->context, bytes, &size)) die("OpenSSL cannot end a digest");
    struct sha256 result;
    text_to_hex(result.hex, bytes, size);
    return result;
}

void digest_close(struct digest *digest) {
    if (digest) EVP_MD_CTX_free(digest->context);
    free(digest);
}

struct sha256 sha256_of(const void *bytes, size_t size) {
    struct digest *digest = digest_open();
    digest_add(digest, bytes, size);
    struct sha256 result = digest_result(digest);
    digest_close(digest);
    return result;
}
