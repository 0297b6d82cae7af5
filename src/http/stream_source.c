/* Sends a body of unknown length as the handler supplies it. The connection closes after it. */
#include "http/internal.h"

static void ask_handler(struct exchange *ex) {
    ex->answer.is_fetching = true;
    ex->answer.on_ready(&ex->x);
}

void http_answer_stream(struct http_exchange *x, int status,
                        void (*on_ready)(struct http_exchange *)) {
    struct exchange *ex = exchange_of(x);
    ex->options.keep_alive = false;
    ex->answer.on_ready = on_ready;
    answer_start(ex, status, HTTP_LENGTH_UNKNOWN, ask_handler);
}

void http_answer_download(struct http_exchange *x, int status,
                          void (*on_ready)(struct http_exchange *)) {
    struct exchange *ex = exchange_of(x);
    ex->answer.is_chunked = ex->options.takes_chunks;
    if (ex->answer.is_chunked) http_add_header(x, "Transfer-Encoding", "chunked");
    http_answer_stream(x, status, on_ready);
}

/* The CRLF that ends a chunk is sent with the next chunk's size. A chunk of 0 bytes is the last. */
static void open_chunk(struct answer *answer, size_t size) {
    if (answer->is_head_sent) answer->head.size = 0;
    buffer_printf(&answer->head, "%s%zx\r\n%s", answer->is_chunk_open ? "\r\n" : "", size,
                  size == 0 ? "\r\n" : "");
    answer->is_chunk_open = true;
    answer->is_head_sent = false;
}

void http_stream_send(struct http_exchange *x, const char *bytes, size_t size) {
    struct exchange *ex = exchange_of(x);
    ex->answer.is_fetching = false;
    timeout_renew(ex->connection, ex->connection->server->limits.progress_ms);
    if (ex->answer.is_chunked && (size > 0 || !ex->answer.source)) open_chunk(&ex->answer, size);
    answer_send(ex, (struct span){bytes, size});
    server_wake(ex->connection);
}

void http_stream_end(struct http_exchange *x) {
    exchange_of(x)->answer.source = NULL;
    http_stream_send(x, "", 0);
}

void http_stream_break(struct http_exchange *x) {
    struct exchange *ex = exchange_of(x);
    ex->answer.is_fetching = false;
    if (!ex->connection->is_dropped) connection_reset(ex->connection);
    server_wake(ex->connection);
}
