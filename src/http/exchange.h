/* An exchange is one request and its answer.
 *
 * Between on_request and the answer, the server touches neither the arena nor the answer's headers.
 * So in that time the handler may read the request's fields, allocate from the arena, and call
 * http_header and http_add_header from any thread, one thread at a time. Every other call is made
 * on the loop, and none of them calls the handler back before it returns. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/err.h"

#define HTTP_LENGTH_UNKNOWN (-1)

struct http_field {
    const char *name;
    const char *value; /* without the space around it */
};

struct http_exchange {
    struct arena arena;
    struct err refusal; /* if set, the error to answer with; method and path may then be "" */
    const char *method;
    const char *path;  /* not decoded, and escaped where it was not ASCII; starts with a slash */
    const char *query; /* likewise, without the question mark; "" if there is none */
    const struct http_field *headers;
    size_t header_count;
    int64_t body_bytes; /* 0 without a body; HTTP_LENGTH_UNKNOWN if it is chunked */
    const char *peer;   /* a numeric address without the port; "local" on the Unix socket */
    bool is_local;

    void *user;         /* for the handler's own use */
    int status;         /* for on_finish: as sent, so maybe 206 or 304 */
    int64_t sent_bytes; /* for on_finish: of the body */
};

/* The first header of that name, in any case, or NULL. */
const char *http_header(const struct http_exchange *x, const char *name);

/* No byte of the body is read until http_read_body, which also sends "100 Continue" if the client
 * waits for it. on_end comes even for an empty body. Answering stops both callbacks. */
struct http_body_reader {
    /* The bytes are valid until it returns. */
    void (*on_data)(struct http_exchange *x, const char *bytes, size_t size);
    void (*on_end)(struct http_exchange *x);
};
void http_read_body(struct http_exchange *x, const struct http_body_reader *reader);

/* Back-pressure. After a pause, also from inside on_data, no body callback runs until resume. */
void http_pause_body(struct http_exchange *x);
void http_resume_body(struct http_exchange *x);

/* Tells the server how much memory the handler now holds for this exchange outside its arena, for
 * memory_budget.c. While the server is short of memory, the handler should hold as little as it
 * can. */
void http_note_held(struct http_exchange *x, size_t size);
bool http_is_short_of_memory(struct http_exchange *x);

/* Adds a header to the answer, copying the name and the value. A control character in the value is
 * a bug, and ends the program. The server itself adds Date, Connection and Content-Length, and for
 * an entity ETag, Accept-Ranges and Content-Range. */
void http_add_header(struct http_exchange *x, const char *name, const char *value);

/* Answers with bytes that must live until on_finish. Like all the answers below, it leaves out the
 * body for HEAD. If part of the request's body is unread, the server reads and drops it, so that
 * the client gets the answer and not a connection reset. */
void http_answer(struct http_exchange *x, int status, const void *bytes, size_t size);

/* Starts an answer of unknown length, after which the connection closes. on_ready is called
 * whenever the client has taken all that was sent, but never for HEAD. The handler must follow each
 * call with one http_stream_send or http_stream_end, at once or later. Until then it may use the
 * arena as it did before the answer, and on_abort may be called. The bytes of a send must live
 * until the next on_ready. */
void http_answer_stream(struct http_exchange *x, int status,
                        void (*on_ready)(struct http_exchange *));
void http_stream_send(struct http_exchange *x, const char *bytes, size_t size);
void http_stream_end(struct http_exchange *x);

/* The same, for a stream whose client must be able to tell that it is incomplete. It is sent in
 * chunks, and in place of a send or an end the handler may call http_stream_break, which resets the
 * connection. */
void http_answer_download(struct http_exchange *x, int status,
                          void (*on_ready)(struct http_exchange *));
void http_stream_break(struct http_exchange *x);

/* The hash that an entity's file must have. If the answer holds the whole entity, the file is
 * hashed off the loop as it is sent, and the last block is sent only if the hash is right.
 * Otherwise on_mismatch is called, and the handler must call http_stream_break, at once or
 * later. */
struct http_file_check {
    const char *sha256;
    int64_t size; /* of the file, which may go on after the entity's end */
    void (*on_mismatch)(struct http_exchange *x);
};

/* A body with an ETag, to which If-None-Match, If-Range and Range apply. */
struct http_entity {
    const char *etag; /* strong, without the quotes */
    int64_t size;
    const void *bytes; /* or NULL, to stream from fd as fast as the client reads */
    int fd;            /* the handler closes it, but not before on_finish */
    const struct http_file_check *check; /* or NULL; it lives until on_finish */
};

/* Has `filter` change each block that is read from an entity's fd, on the loop, before it is sent.
 * Like http_add_header, it may be called from any one thread. */
typedef void http_filter(const void *context, int64_t offset, void *block, size_t size);
void http_filter_file(struct http_exchange *x, http_filter *filter, const void *context);

/* For a range that cannot be satisfied, it adds Content-Range and fails with ERR_RANGE. */
MUST_USE bool http_check_range(struct http_exchange *x, const struct http_entity *entity,
                               struct err *e);

/* Answers 200, 206 or 304, once the range is checked. */
void http_answer_entity(struct http_exchange *x, const struct http_entity *entity);

const char *http_status_text(int status); /* "Not Found" */
