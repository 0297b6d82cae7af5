#include "app/replica/cipher.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "SLEETGD1"
#define MAGIC_BYTES (sizeof MAGIC - 1)
#define START_BYTES (MAGIC_BYTES + crypto_secretstream_xchacha20poly1305_HEADERBYTES)
#define CHUNK_BYTES ((size_t)64 * KIB)
#define OVERHEAD_BYTES crypto_secretstream_xchacha20poly1305_ABYTES
#define TAG_MESSAGE crypto_secretstream_xchacha20poly1305_TAG_MESSAGE
#define TAG_FINAL crypto_secretstream_xchacha20poly1305_TAG_FINAL

#define DAMAGED "the object in the bucket is damaged"

/* The last chunk is always shorter than the others, and may be empty. */
struct cipher {
    const struct replica_keys *keys;
    const char *object_key;
    crypto_secretstream_xchacha20poly1305_state state;
    bool has_started;

    struct source source;
    int64_t unread_bytes;
    struct sink sink;

    uint8_t plain[CHUNK_BYTES];
    uint8_t stored[CHUNK_BYTES + OVERHEAD_BYTES];
    size_t stored_size;
    size_t stored_offset; /* while encrypting: how much of `stored` has been handed on */
};

struct cipher *cipher_open(const struct replica_keys *keys, const char *object_key) {
    struct cipher *c = HEAP_NEW(struct cipher);
    c->keys = keys;
    c->object_key = object_key;
    return c;
}

void cipher_close(struct cipher *c) {
    free(c);
}

int64_t cipher_stored_size(const struct replica_keys *keys, int64_t plain_bytes) {
    if (!keys->is_encrypted) return plain_bytes;
    int64_t chunks = plain_bytes / (int64_t)CHUNK_BYTES + 1;
    return (int64_t)START_BYTES + plain_bytes + chunks * OVERHEAD_BYTES;
}

static bool encrypt_chunk(struct cipher *c, struct err *e) {
    size_t size = (size_t)SMALLER(c->unread_bytes, (int64_t)CHUNK_BYTES);
    for (size_t done = 0; done < size;) {
        size_t count = size - done;
        if (!c->source.read(c->source.context, c->plain + done, &count, e)) return false;
        if (count == 0) return fail(e, ERR_IO, "the file ended early");
        done += count;
    }
    c->unread_bytes -= (int64_t)size;
    crypto_secretstream_xchacha20poly1305_push(
        &c->state, c->stored, NULL, c->plain, size, (const uint8_t *)c->object_key,
        strlen(c->object_key), size < CHUNK_BYTES ? TAG_FINAL : TAG_MESSAGE);
    c->stored_size = size + OVERHEAD_BYTES;
    c->stored_offset = 0;
    return true;
}

static bool read_encrypted(void *context, void *bytes, size_t *size, struct err *e) {
    struct cipher *c = context;
    if (c->stored_offset == c->stored_size && !encrypt_chunk(c, e)) return false;
    *size = SMALLER(*size, c->stored_size - c->stored_offset);
    memcpy(bytes, c->stored + c->stored_offset, *size);
    c->stored_offset += *size;
    return true;
}

struct source cipher_encrypt(struct cipher *c, struct source plain) {
    if (!c->keys->is_encrypted) return plain;
    c->source = plain;
    c->unread_bytes = plain.size_bytes;
    memcpy(c->stored, MAGIC, MAGIC_BYTES);
    crypto_secretstream_xchacha20poly1305_init_push(&c->state, c->stored + MAGIC_BYTES,
                                                    c->keys->content);
    c->stored_size = START_BYTES;
    return (struct source){read_encrypted, c, cipher_stored_size(c->keys, plain.size_bytes)};
}

static bool decrypt_start(struct cipher *c, struct err *e) {
    c->has_started = true;
    c->stored_size = 0;
    return (memcmp(c->stored, MAGIC, MAGIC_BYTES) == 0 &&
            crypto_secretstream_xchacha20poly1305_init_pull(&c->state, c->stored + MAGIC_BYTES,
                                                            c->keys->content) == 0) ||
           fail(e, ERR_CHECKSUM, DAMAGED);
}

static bool decrypt_chunk(struct cipher *c, uint8_t expected_tag, struct err *e) {
    unsigned long long size = 0;
    uint8_t tag = 0;
    int result = crypto_secretstream_xchacha20poly1305_pull(
        &c->state, c->plain, &size, &tag, c->stored, c->stored_size, (const uint8_t *)c->object_key,
        strlen(c->object_key));
    c->stored_size = 0;
    if (result != 0 || tag != expected_tag) return fail(e, ERR_CHECKSUM, DAMAGED);
    return c->sink.write(c->sink.context, c->plain, (size_t)size, e);
}

static bool write_encrypted(void *context, const void *bytes, size_t size, struct err *e) {
    struct cipher *c = context;
    for (size_t done = 0; done < size;) {
        size_t wanted = c->has_started ? sizeof c->stored : START_BYTES;
        size_t count = SMALLER(size - done, wanted - c->stored_size);
        memcpy(c->stored + c->stored_size, (const char *)bytes + done, count);
        c->stored_size += count;
        done += count;
        if (c->stored_size < wanted) break;
        if (!(c->has_started ? decrypt_chunk(c, TAG_MESSAGE, e) : decrypt_start(c, e)))
            return false;
    }
    return true;
}

struct sink cipher_decrypt(struct cipher *c, struct sink plain) {
    c->sink = plain;
    return c->keys->is_encrypted ? (struct sink){write_encrypted, c} : plain;
}

bool cipher_finish(struct cipher *c, struct err *e) {
    if (!c->keys->is_encrypted) return true;
    return c->has_started ? decrypt_chunk(c, TAG_FINAL, e) : fail(e, ERR_CHECKSUM, DAMAGED);
}
