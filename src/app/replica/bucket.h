/* The objects of a replica, encrypted on their way in and checked on their way out:
 *
 *     sleetgarden.json      the header, in plain text; see keys.h
 *     originals/ab/NAME     an original, under a name that hides its hash
 *     snapshots/NAME/       see snapshots.h
 *
 * Every call blocks, and only one thread may use a bucket at a time. The errors are those of
 * publish/s3/s3.h, and ERR_CHECKSUM for an object that is damaged. */
#pragma once

#include "app/replica/keys.h"
#include "base/buffer.h"
#include "model/version.h"
#include "publish/s3/s3.h"

#define BUCKET_HEADER "sleetgarden.json"
#define BUCKET_ORIGINALS "originals/"
#define BUCKET_SNAPSHOTS "snapshots/"

struct bucket {
    struct s3 *s3;
    struct replica_keys keys;
};

/* Checks the s3_ settings, if s3_url is set. */
MUST_USE bool bucket_check_settings(const struct settings *settings, struct err *e);
const char *bucket_passphrase(const struct settings *settings); /* NULL without encryption. */

MUST_USE bool bucket_read_header(struct bucket *b, struct arena *a, const char **header,
                                 struct err *e);
MUST_USE bool bucket_write_header(struct bucket *b, const char *header, struct err *e);

/* Reads the header and unwraps its keys, for a caller that has no library to compare it with. */
MUST_USE bool bucket_unlock(struct bucket *b, const struct settings *settings, struct err *e);

/* In these calls, a blob's key is that of the object, and its size and hash are those of the plain
 * bytes. A blob without a hash may have any bytes up to its size. */
struct blob bucket_original(const struct bucket *b, struct arena *a, const char *sha256,
                            int64_t size_bytes);

/* Both succeed only once the store has confirmed the checksum, or the object has been read back. */
MUST_USE bool bucket_put(struct bucket *b, struct blob object, struct source source, struct err *e);
MUST_USE bool bucket_put_bytes(struct bucket *b, const char *key, const char *bytes, size_t size,
                               struct err *e);

/* Damage may have happened on the way, so each of these tries again before it reports any. The
 * file is emptied first, and is not synced. */
MUST_USE bool bucket_check(struct bucket *b, struct blob object, struct err *e);
MUST_USE bool bucket_get_file(struct bucket *b, struct blob object, int fd, struct err *e);
MUST_USE bool bucket_get_bytes(struct bucket *b, struct blob object, struct buffer *bytes,
                               struct err *e);

/* Checks only that the object is there, and has the right size. */
MUST_USE bool bucket_check_size(struct bucket *b, struct blob object, struct err *e);

/* Whether the error is about one object, and not about the store. */
static inline bool is_object_lost(const struct err *e) {
    return e->code == ERR_NOT_FOUND || e->code == ERR_CHECKSUM;
}
