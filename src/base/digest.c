#include "base/digest.h"

#include <openssl/evp.h>
#include <stdlib.h>

#include "base/err.h"
#include "base/text.h"

const char *const digest_names[DIGEST_KIND_COUNT] = {"sha256", "sha1", "md5"};

struct digest {
    EVP_MD_CTX *context;
};

struct digest *digest_open(enum digest_kind kind) {
    static const EVP_MD *(*const methods[DIGEST_KIND_COUNT])(void) = {EVP_sha256, EVP_sha1,
                                                                      EVP_md5};
    struct digest *digest = HEAP_NEW(struct digest);
    digest->context = EVP_MD_CTX_new();
    if (!digest->context || !EVP_DigestInit_ex(digest->context, methods[kind](), NULL)) {
        die("OpenSSL cannot start a digest");
    }
    return digest;
}

void digest_add(struct digest *digest, const void *bytes, size_t size) {
    if (!EVP_DigestUpdate(digest->context, bytes, size)) die("OpenSSL cannot add to a digest");
}

struct hash digest_result(struct digest *digest) {
    unsigned char bytes[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (!EVP_DigestFinal_ex(digest->context, bytes, &size)) die("OpenSSL cannot end a digest");
    struct hash result;
    text_to_hex(result.hex, bytes, size);
    return result;
}

void digest_close(struct digest *digest) {
    if (digest) EVP_MD_CTX_free(digest->context);
    free(digest);
}

struct hash sha256_of(const void *bytes, size_t size) {
    struct digest *digest = digest_open(DIGEST_SHA256);
    digest_add(digest, bytes, size);
    struct hash result = digest_result(digest);
    digest_close(digest);
    return result;
}
