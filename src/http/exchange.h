/* One request and its answer. The fields of the request never change, so between on_request and
 * the answer the handler may read them, allocate from the arena, and call http_header and
 * http_add_header from any one thread at a time: meanwhile the server touches neither the arena
 * nor the answer's headers. Every other call is made on the loop, and runs no callback itself. */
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
    struct err refusal; /* anything but ERR_NONE: answer with it; method and path may be "" */
    const char *method;
    const char *path;  /* not decoded, and escaped where it was not ASCII; starts with a slash */
    const char *query; /* likewise, without the question mark; "" if there is none */
    const struct http_field *headers;
    size_t header_count;
    int64_t body_bytes; /* 0 without a body; HTTP_LENGTH_UNKNOWN if it is chunked */
    const char *peer;   /* a numeric address without the port; "local" on the Unix socket */
    bool is_local;

    void *user;         /* the handler's */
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

/* How much the handler holds for this exchange outside its arena, until it says otherwise. While
 * the server is short of memory, it should hold as little as it can. */
void http_note_held(struct http_exchange *x, size_t size);
bool http_is_short_of_memory(struct http_exchange *x);

/* Copies both. A value with a control character is a bug, and fatal. The server itself adds Date,
 * Connection, Content-Length, and for an entity ETag, Accept-Ranges and Content-Range. */
void http_add_header(struct http_exchange *x, const char *name, const char *value);

/* The answers; each leaves out the body for HEAD. `bytes` must live until on_finish. If part of the
 * request's body is unread, the server drains it or lingers, so that the client sees no reset. */
void http_answer(struct http_exchange *x, int status, const void *bytes, size_t size);

/* An answer of unknown length, which ends with its connection. on_ready comes whenever the client
 * has taken all that was sent, and the handler then owes one send or end, now or later; until it
 * pays, it may use the arena as before the answer, and on_abort may come. For HEAD, it never comes.
 * The bytes of a send must live until the next on_ready. */
void http_answer_stream(struct http_exchange *x, int status,
                        void (*on_ready)(struct http_exchange *));
void http_stream_send(struct http_exchange *x, const char *bytes, size_t size);
void http_stream_end(struct http_exchange *x);

/* A stream that the client must not take for whole unless it was ended: it is sent in chunks, and
 * in place of a send or an end the handler may break it off, which resets the connection. */
void http_answer_download(struct http_exchange *x, int status,
                          void (*on_ready)(struct http_exchange *));
void http_stream_break(struct http_exchange *x);

/* What an entity's file must hash to. An answer that holds the whole entity is hashed off the loop
 * as it is sent, and its last block leaves only if the hash is right. Otherwise on_mismatch comes,
 * and the handler owes one http_stream_break, now or later. */
struct http_file_check {
    const char *sha256;
    int64_t size; /* of the file, which may go on after the entity's end */
    void (*on_mismatch)(struct http_exchange *x);
};

/* A representation that If-None-Match, If-Range and Range apply to. */
struct http_entity {
    const char *etag; /* strong, without the quotes */
    int64_t size;
    const void *bytes; /* or NULL, to stream from fd as fast as the client reads */
    int fd;            /* stays the handler's; open until on_finish */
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
