/* One signed request to the store, with its retries. Private to publish/s3/. */
#pragma once

#include "base/buffer.h"
#include "publish/s3/s3.h"
#include "publish/transfer.h"

struct s3 {
    const struct settings *settings;
    const atomic_bool *is_cancelled;
    struct arena arena;
    const char *bucket_url;
    const char *folder;       /* "" or "a/b/" */
    struct transfer transfer; /* keeps its connection between requests */
};

struct s3_request {
    const char *method;
    const char *key; /* NULL for the bucket itself */

    /* Before 8.3, libcurl signs the query as it is written. So its names must be in order, each
     * with an "=", and its values must come from s3_escape. */
    const char *query;
    const void *body;
    size_t body_size;
    const char *md5;  /* of the body, in hexadecimal; the store refuses a body that differs */
    const char *root; /* if set, the answer must be an XML document with this root element */
    struct sink sink; /* if set, it gets the answer's body */
    bool may_take_long;

    /* The answer. Release `text` also after a failure. */
    struct buffer text;
    char etag[130]; /* without its quotes */
    int64_t content_length;
};

MUST_USE bool s3_send(struct s3 *s3, struct s3_request *request, struct err *e);
const char *s3_escape(struct arena *a, const char *text);
