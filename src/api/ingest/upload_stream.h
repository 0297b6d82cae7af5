/* Streams a request's body into quarantine, in constant memory. */
#pragma once

#include "api/core/request.h"
#include "base/buffer.h"
#include "http/multipart.h"
#include "model/sender.h"
#include "store/ingest/chunks.h"

/* What a route's admit step asks for. */
struct upload_stream_plan {
    const char *key;      /* NULL: the bytes are only hashed */
    int64_t max_bytes;    /* of this request */
    struct err too_large; /* the error for a client that sends more */
    bool may_be_multipart;
    bool may_be_empty;
    bool wants_checksums; /* fills in `md5` and `sha1` */

    /* For a part of a file: what is there already, and the size of the whole. */
    bool is_part;
    int64_t kept_bytes;
    int64_t whole_bytes;
    bool keeps_what_came; /* the bytes that came are kept if the body is cut off */

    /* For a request without a body: the stored chunks that stand for it. Their sizes add up to
     * max_bytes. */
    const struct chunk *chunks;
    int64_t chunk_count;

    const char *checksum; /* of this request's bytes, in hexadecimal; or NULL */
    enum digest_kind checksum_kind;
};

struct upload_stream {
    struct upload_stream_plan plan;

    /* For the later steps. */
    struct blob blob;        /* durable; without a hash while the file is not whole */
    const char *body_sha256; /* of this request's file bytes, unless it continued a file */
    struct hash md5;         /* of this request's file bytes, if the plan wants checksums */
    struct hash sha1;        /* likewise */
    const char *filename;    /* of the multipart file, not yet cleaned; or NULL */
    struct err cut_off;      /* why the body ended early, if what came was kept */

    /* Private. */
    struct request *request; /* NULL until it is started */
    void (*done)(struct request *, const struct err *);
    bool is_limited; /* its bytes are being stored for a link, or for an account with a quota */
    struct sender sender;
    LIST_ENTRY(upload_stream) among_limited;
    struct multipart *multipart;
    bool is_in_file_part;
    int64_t body_bytes;
    int64_t file_bytes;
    int64_t last_bytes_ms;
    struct buffer filling; /* on the loop */
    struct buffer writing; /* on the disk pool */
    struct spool *spool;
    struct digest *digest;
    struct digest *checksum;
    struct digest *md5_digest;
    struct digest *sha1_digest;
    struct hash hash;
    struct task task;
    enum {
        UPLOAD_STREAM_OPENING,
        UPLOAD_STREAM_STREAMING,
        UPLOAD_STREAM_FINISHING,
        UPLOAD_STREAM_CLOSING
    } phase;
    bool is_on_disk_thread;
    bool is_paused;
    bool has_ended;
    bool is_on_record;
    struct err err;
    struct err disk_err;
};

/* For an admit step. Makes r->upload_stream, and returns its plan to fill in. */
struct upload_stream_plan *upload_stream_plan(struct request *r, const char *key,
                                              int64_t max_bytes);

/* The file's size, if the request tells it before the body; else 0. */
int64_t upload_stream_expected_bytes(const struct request *r);

/* The rest is for the dispatcher. `done` comes once, when nothing is left on the disk pool. */
void upload_stream_start(struct request *r, void (*done)(struct request *, const struct err *));
void upload_stream_abort(struct upload_stream *in, const struct err *why, bool may_keep);
bool upload_stream_is_flowing(const struct upload_stream *in); /* False once it stalls or ends. */

/* After `done`. Removes the bytes that it wrote, unless the database has recorded them. */
void upload_stream_close(struct upload_stream *in, bool is_on_record,
                         void (*done)(struct request *, const struct err *));
