/* Writes an answer to the socket. The head is sent together with the first piece of the body, in
 * one system call. A piece is not fetched until the socket has taken the previous one. */
#include <inttypes.h>

#include "base/text.h"
#include "http/internal.h"

void http_add_header(struct http_exchange *x, const char *name, const char *value) {
    if (value[lines_plain_size(span_of(value))])
        die("http: the value of %s holds a control character", name);

    struct buffer *fields = &exchange_of(x)->answer.fields;
    buffer_add_text(fields, name);
    buffer_add_text(fields, ": ");
    buffer_add_text(fields, value);
    buffer_add_text(fields, "\r\n");
}

static const char *current_date(struct http_server *server) {
    int64_t now_ms = clock_wall_ms();
    if (now_ms / SECOND_MS != server->date_second) {
        server->date_second = now_ms / SECOND_MS;
        server->date = clock_http_date(now_ms);
    }
    return server->date.text;
}

static void send_no_body(struct exchange *ex) {
    ex->answer.source = NULL;
    answer_send(ex, span_of(""));
}

void answer_start(struct exchange *ex, int status, int64_t size, source_fn *source) {
    struct answer *answer = &ex->answer;
    if (answer->is_given) die("http: a request was answered twice");
    answer->is_given = true;
    answer->next_action = exchange_abandon_body(ex);
    ex->x.status = status;

    bool has_content = status != 204 && status != 304;
    buffer_printf(&answer->head, "HTTP/1.1 %d %s\r\nDate: %s\r\nConnection: %s\r\n", status,
                  http_status_text(status), current_date(ex->connection->server),
                  answer->next_action == THEN_KEEP_ALIVE ? "keep-alive" : "close");
    if (has_content && size != HTTP_LENGTH_UNKNOWN)
        buffer_printf(&answer->head, "Content-Length: %" PRId64 "\r\n", size);
    buffer_add(&answer->head, answer->fields.bytes, answer->fields.size);
    buffer_add_text(&answer->head, "\r\n");

    bool sends_body = has_content && size != 0 && !text_equal(ex->x.method, "HEAD");
    answer->source = sends_body ? source : send_no_body;
    timeout_renew(ex->connection, ex->connection->server->limits.progress_ms);
    server_wake(ex->connection);
}

static void send_from_memory(struct exchange *ex) {
    ex->answer.source = NULL;
    answer_send(ex, ex->answer.memory);
}

void http_answer(struct http_exchange *x, int status, const void *bytes, size_t size) {
    exchange_of(x)->answer.memory = (struct span){bytes, size};
    answer_start(exchange_of(x), status, (int64_t)size, send_from_memory);
}

static void on_written(uv_write_t *write, int status) {
    struct exchange *ex = write->data;
    ex->answer.is_writing = false;
    if (status == 0)
        ex->x.sent_bytes += (int64_t)ex->answer.writing_body_bytes;
    else
        connection_drop(ex->connection);
    connection_advance(ex->connection);
}

static uv_buf_t buf_of(struct span s) {
    return (uv_buf_t){.base = (char *)s.bytes, .len = s.size};
}

static void write_out(struct exchange *ex, struct span head, struct span piece) {
    struct connection *c = ex->connection;
    struct answer *answer = &ex->answer;
    if (c->is_dropped) return;
    c->written_bytes += (int64_t)(head.size + piece.size);

    int result = uv_try_write(&c->socket.stream, (uv_buf_t[]){buf_of(head), buf_of(piece)}, 2);
    if (result < 0 && result != UV_EAGAIN) {
        connection_drop(c);
        return;
    }
    size_t taken = (size_t)LARGER(result, 0);
    taken -= span_take(&head, taken).size;
    ex->x.sent_bytes += (int64_t)span_take(&piece, taken).size;
    if (head.size + piece.size == 0) return;

    answer->write.data = ex;
    answer->writing_body_bytes = piece.size;
    answer->is_writing = uv_write(&answer->write, &c->socket.stream,
                                  (uv_buf_t[]){buf_of(head), buf_of(piece)}, 2, on_written) == 0;
    if (!answer->is_writing) connection_drop(c);
}

void answer_send(struct exchange *ex, struct span piece) {
    struct answer *answer = &ex->answer;
    struct span head = {answer->head.bytes, answer->is_head_sent ? 0 : answer->head.size};
    answer->is_head_sent = true;
    ex->arena_bytes = ex->x.arena.size_bytes;
    ex->connection->timeout.moved_ms = uv_now(ex->connection->server->loop);
    write_out(ex, head, piece);
}

void answer_send_continue(struct exchange *ex) {
    write_out(ex, span_of("HTTP/1.1 100 Continue\r\n\r\n"), span_of(""));
}

bool answer_step(struct exchange *ex) {
    struct connection *c = ex->connection;
    struct answer *answer = &ex->answer;
    if (c->is_dropped || answer->is_fetching) return false;
    if (!answer->is_writing && !answer->source) return false;

    bool is_too_late = c->server->state == SERVER_PAST_GRACE && answer->is_head_sent;
    if (is_too_late || (c->timeout.has_expired && !timeout_renew_if_delivering(c))) {
        connection_reset(c);
        return true;
    }
    if (answer->is_writing) return false;
    answer->source(ex);
    return true;
}
