/* A bucket's header, and the keys that it wraps under the passphrase. The format is in
 * docs/reference/replica-format.md. Making and opening a header each take Argon2id's time. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/digest.h"
#include "base/err.h"

#define REPLICA_FORMAT 1
#define REPLICA_KEY_BYTES 32

struct replica_keys {
    bool is_encrypted;
    uint8_t content[REPLICA_KEY_BYTES];
    uint8_t names[REPLICA_KEY_BYTES];
};

/* Returns the text of a header with new keys. A NULL passphrase means no encryption. */
MUST_USE bool header_make(struct arena *a, const char *library_id, const char *passphrase,
                          const char **header, struct err *e);

/* Fails with ERR_CHECKSUM if the text is no header, ERR_DENIED if the passphrase is not the
 * header's, and ERR_CONFLICT if the format is newer or the library is another. A NULL library_id
 * accepts any. */
MUST_USE bool header_open(const char *header, const char *library_id, const char *passphrase,
                          struct replica_keys *keys, struct err *e);

/* What the bucket calls the original with that hash. */
struct hash keys_name_original(const struct replica_keys *keys, const char *sha256);
