/* Encrypts and decrypts one object as a stream, in the format of docs/reference/replica-format.md.
 * Each chunk is bound to the object's key, so that no object can pass for another. */
#pragma once

#include "app/replica/keys.h"
#include "base/stream.h"

struct cipher;

/* `object_key` must outlive the cipher, which serves for one of the two directions. */
struct cipher *cipher_open(const struct replica_keys *keys, const char *object_key);
void cipher_close(struct cipher *cipher);

int64_t cipher_stored_size(const struct replica_keys *keys, int64_t plain_bytes);

/* Returns a source of what the bucket is to store. */
struct source cipher_encrypt(struct cipher *cipher, struct source plain);

/* Returns a sink for what the bucket has stored. It and cipher_finish fail with ERR_CHECKSUM if
 * that is changed, cut short or lengthened. */
struct sink cipher_decrypt(struct cipher *cipher, struct sink plain);
MUST_USE bool cipher_finish(struct cipher *cipher, struct err *e);
