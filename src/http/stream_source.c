/* Sends a body of unknown length as the handler supplies it. Closing the connection ends it. */
#include "http/internal.h"

static void ask_handler(struct exchange *ex) {
    ex->answer.is_fetching = true;
    ex->answer.on_ready(&ex->x);
}

void http_answer_stream(struct http_exchange *x, int status,
                        void (*on_ready)(struct http_exchange *)) {
    struct exchange *ex = exchange_of(x);
    ex->wishes.keep_alive = false;
    ex->answer.on_ready = on_ready;
    answer_start(ex, status, HTTP_LENGTH_UNKNOWN, ask_handler);
}

void http_stream_send(struct http_exchange *x, const char *bytes, size_t size) {
    struct exchange *ex = exchange_of(x);
    ex->answer.is_fetching = false;
    patience_renew(ex->connection, ex->connection->server->limits.progress_ms);
    answer_send(ex, (struct span){bytes, size});
    server_wake(ex->connection);
}

void http_stream_end(struct http_exchange *x) {
    exchange_of(x)->answer.source = NULL;
    http_stream_send(x, "", 0);
}
