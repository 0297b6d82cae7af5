#include "app/replica/bucket.h"

#include <string.h>
#include <unistd.h>

#include "app/replica/cipher.h"
#include "base/durable.h"

#define HEADER_MAX_BYTES (16 * KIB)
#define DOWNLOADS_MAX 3

#define DAMAGED "the object in the bucket is damaged"

bool bucket_check_settings(const struct settings *s, struct err *e) {
    if (!s->s3_url) {
        return s->local_originals_bytes == SETTING_NEVER ||
               fail(e, ERR_INVALID, "local_originals needs s3_url, where the others are kept");
    }
    if (!s3_check_settings(s, e)) return false;
    if (s->s3_encrypt && !s->s3_passphrase) {
        return fail(e, ERR_INVALID,
                    "s3_url needs s3_passphrase, which encrypts the bucket; keep a copy of it away "
                    "from this machine. To store everything unencrypted, set s3_encrypt = false");
    }
    return true;
}

const char *bucket_passphrase(const struct settings *settings) {
    return settings->s3_encrypt ? settings->s3_passphrase : NULL;
}

struct blob bucket_original(const struct bucket *b, struct arena *a, const char *sha256,
                            int64_t size_bytes) {
    struct hash name = keys_name_original(&b->keys, sha256);
    return (struct blob){arena_printf(a, BUCKET_ORIGINALS "%.2s/%s", name.hex, name.hex),
                         size_bytes, sha256};
}

/* Where a download goes: to a file, to memory, or nowhere. */
struct download {
    struct blob object;
    int fd;
    struct buffer *bytes;
    struct digest *digest;
    int64_t size_bytes;
};

static bool write_download(void *context, const void *bytes, size_t size, struct err *e) {
    struct download *d = context;
    d->size_bytes += (int64_t)size;
    if (d->size_bytes > d->object.size_bytes) return fail(e, ERR_CHECKSUM, DAMAGED);
    digest_add(d->digest, bytes, size);
    if (d->bytes) buffer_add(d->bytes, bytes, size);
    return d->fd < 0 || durable_write(d->fd, bytes, size) == 0 ||
           fail_errno(e, "cannot write a file from the bucket");
}

static bool download_once(struct bucket *b, struct download d, struct err *e) {
    if (d.bytes) buffer_release(d.bytes);
    if (d.fd >= 0 && (ftruncate(d.fd, 0) != 0 || lseek(d.fd, 0, SEEK_SET) != 0))
        return fail_errno(e, "cannot write a file from the bucket");
    d.digest = digest_open(DIGEST_SHA256);
    struct cipher *cipher = cipher_open(&b->keys, d.object.key);
    struct sink sink = cipher_decrypt(cipher, (struct sink){write_download, &d});
    bool ok = s3_get(b->s3, d.object.key, sink, e) && cipher_finish(cipher, e);
    if (ok && d.object.sha256 && !text_equal(digest_result(d.digest).hex, d.object.sha256))
        ok = fail(e, ERR_CHECKSUM, DAMAGED);
    cipher_close(cipher);
    digest_close(d.digest);
    return ok;
}

static bool download(struct bucket *b, struct download d, struct err *e) {
    for (int tries = 1; !download_once(b, d, e); tries++) {
        if (e->code != ERR_CHECKSUM || tries == DOWNLOADS_MAX) return false;
    }
    return true;
}

bool bucket_check(struct bucket *b, struct blob object, struct err *e) {
    return download(b, (struct download){object, .fd = -1}, e);
}

bool bucket_get_file(struct bucket *b, struct blob object, int fd, struct err *e) {
    return download(b, (struct download){object, .fd = fd}, e);
}

bool bucket_get_bytes(struct bucket *b, struct blob object, struct buffer *bytes, struct err *e) {
    return download(b, (struct download){object, .fd = -1, .bytes = bytes}, e);
}

bool bucket_check_size(struct bucket *b, struct blob object, struct err *e) {
    int64_t size_bytes = 0;
    return s3_size(b->s3, object.key, &size_bytes, e) &&
           (size_bytes == cipher_stored_size(&b->keys, object.size_bytes) ||
            fail(e, ERR_CHECKSUM, DAMAGED));
}

bool bucket_put(struct bucket *b, struct blob object, struct source source, struct err *e) {
    bool is_confirmed = false;
    struct cipher *cipher = cipher_open(&b->keys, object.key);
    bool ok = s3_put(b->s3, object.key, cipher_encrypt(cipher, source), &is_confirmed, e);
    cipher_close(cipher);
    if (!ok || is_confirmed) return ok;
    if (bucket_check(b, object, e)) return true;
    return is_object_lost(e) ? fail(e, ERR_RECEIVER, "the store did not keep what it was sent")
                             : false;
}

static bool read_memory(void *context, void *bytes, size_t *size, UNUSED struct err *e) {
    const char **next = context;
    memcpy(bytes, *next, *size);
    *next += *size;
    return true;
}

bool bucket_put_bytes(struct bucket *b, const char *key, const char *bytes, size_t size,
                      struct err *e) {
    struct hash sha256 = sha256_of(bytes, size);
    return bucket_put(b, (struct blob){key, (int64_t)size, sha256.hex},
                      (struct source){read_memory, &bytes, (int64_t)size}, e);
}

static bool read_header_once(struct bucket *b, struct arena *a, const char **header,
                             struct err *e) {
    struct bucket plain = {.s3 = b->s3};
    struct buffer text = {0};
    bool ok =
        bucket_get_bytes(&plain, (struct blob){BUCKET_HEADER, HEADER_MAX_BYTES, NULL}, &text, e);
    *header = ok ? arena_copy(a, text.bytes, text.size) : NULL;
    buffer_release(&text);
    return ok;
}

/* Nothing else vouches for the header, so it is read until two readings agree. Damage on the way
 * would otherwise look like a wrong passphrase, or like another library. */
bool bucket_read_header(struct bucket *b, struct arena *a, const char **header, struct err *e) {
    const char *earlier = NULL;
    for (int tries = 0; tries <= DOWNLOADS_MAX; tries++) {
        if (!read_header_once(b, a, header, e)) return false;
        if (text_equal(*header, earlier)) return true;
        earlier = *header;
    }
    return fail(e, ERR_RECEIVER, "the store gives another " BUCKET_HEADER " each time");
}

bool bucket_write_header(struct bucket *b, const char *header, struct err *e) {
    return bucket_put_bytes(&(struct bucket){.s3 = b->s3}, BUCKET_HEADER, header, strlen(header),
                            e);
}

bool bucket_unlock(struct bucket *b, const struct settings *settings, struct err *e) {
    struct arena arena = {0};
    const char *header = NULL;
    bool ok = bucket_read_header(b, &arena, &header, e) &&
              header_open(header, NULL, bucket_passphrase(settings), &b->keys, e);
    arena_release(&arena);
    if (ok || e->code != ERR_NOT_FOUND) return ok;
    return fail(e, ERR_NOT_FOUND, "there is no replica at s3_url: it has no " BUCKET_HEADER);
}
