/* An HTTP/1.1 server on a libuv loop. It knows nothing of routes or photos: it hands each request
 * to one handler as an exchange (http/exchange.h). Every call is made on the loop. */
#pragma once

#include <stdint.h>
#include <uv.h>

#include "base/err.h"
#include "http/exchange.h"

struct http_limits {
    size_t head_bytes;      /* the request line and headers; also trailers, and chunk extensions */
    size_t connections;     /* over TCP; at the limit, the longest idle one is closed */
    size_t memory_bytes;    /* for all TCP connections together; see memory_budget.c */
    int64_t idle_ms;        /* between requests */
    int64_t head_ms;        /* from a request's first byte to the end of its headers */
    int64_t progress_ms;    /* a body, in or out, must move at least progress_bytes in this time, */
    int64_t progress_bytes; /* not counting the time that the handler keeps it waiting */
    int64_t linger_ms;      /* how long a refused body is read and dropped before closing */
};

struct http_handler {
    /* A head has arrived, or x->refusal says why the input is not a valid request. The handler must
     * answer the exchange exactly once, now or later, even if the client has gone. */
    void (*on_request)(struct http_exchange *x, void *context);

    /* Called at most once, before the answer, if the client has gone, timed out or sent a malformed
     * body. No body callback follows. The handler should stop soon and answer with `why`. What the
     * client sent before it left is delivered first, so an unread or paused body delays this call.
     * A client that has closed only its sending side causes it too, and still gets the answer. */
    void (*on_abort)(struct http_exchange *x, const struct err *why);

    /* The answer was sent, or never can be. The exchange and its arena are freed on return. */
    void (*on_finish)(struct http_exchange *x);

    void *context;
};

struct http_server;
struct http_server *http_server_open(uv_loop_t *loop, const struct http_limits *limits,
                                     const struct http_handler *handler);

/* `host` is a numeric IPv4 or IPv6 address. Port 0 takes a free one; *port says which. */
MUST_USE bool http_server_listen(struct http_server *server, const char *host, int *port,
                                 struct err *e);

/* Takes over a bound Unix socket. Its exchanges have is_local set, and never time out. */
MUST_USE bool http_server_listen_local(struct http_server *server, int fd, struct err *e);

/* Stops listening and drops idle connections. Open exchanges get grace_ms to finish and are then
 * aborted. After the last on_finish, the server calls on_closed(context), if given, and frees
 * itself. */
void http_server_close(struct http_server *server, int64_t grace_ms, void (*on_closed)(void *));
