/* One client's connection. It goes from idle to reading a head to an exchange, and from there back
 * to idle, to lingering, or to its end. It is freed once the socket has closed and the last
 * exchange has finished, in either order. */
#include <stdlib.h>
#include <unistd.h>

#include "http/internal.h"

/* While nothing consumes the input, reading goes on up to about this much, so that the server
 * notices when the client hangs up. */
#define BACKLOG_BYTES (16 * KIB)

static void join_phase(struct connection *c, enum phase phase) {
    const struct http_limits *limits = &c->server->limits;
    const int64_t timeout_ms[PHASE_COUNT] = {
        [PHASE_IDLE] = limits->idle_ms,
        [PHASE_HEAD] = limits->head_ms,
        [PHASE_EXCHANGE] = limits->progress_ms,
        [PHASE_LINGERING] = limits->linger_ms,
    };
    c->phase = phase;
    c->phase_since_ms = uv_now(c->server->loop);
    TAILQ_INSERT_TAIL(&c->server->in_phase[phase], c, phase_link);
    timeout_renew(c, timeout_ms[phase]);
}

static void leave_phase(struct connection *c) {
    TAILQ_REMOVE(&c->server->in_phase[c->phase], c, phase_link);
}

static void change_phase(struct connection *c, enum phase phase) {
    leave_phase(c);
    join_phase(c, phase);
}

void connection_open(struct http_server *server, int fd, const struct peer *peer) {
    struct connection *c = HEAP_NEW(struct connection);
    c->server = server;
    c->peer = *peer;
    server->references++;
    if (!peer->is_local) server->tcp_count++;

    int status;
    if (peer->is_local) {
        uv_pipe_init(server->loop, &c->socket.pipe, 0);
        status = uv_pipe_open(&c->socket.pipe, fd);
    } else {
        uv_tcp_init(server->loop, &c->socket.tcp);
        status = uv_tcp_open(&c->socket.tcp, fd);
    }
    uv_timer_init(server->loop, &c->timeout.timer);
    c->socket.handle.data = c->timeout.timer.data = c;
    join_phase(c, PHASE_IDLE);

    if (status != 0) {
        close(fd);
        connection_drop(c);
    }
    connection_advance(c);
}

static bool is_streaming_in(const struct connection *c) {
    return c->unwanted_bytes > 0 || (c->exchange && exchange_is_receiving(c->exchange));
}

static void on_alloc(uv_handle_t *handle, UNUSED size_t suggested, uv_buf_t *buffer) {
    struct connection *c = handle->data;
    bool takes_much = is_streaming_in(c) && !memory_budget_is_tight(c->server);
    *buffer = uv_buf_init(c->server->read_buffer, takes_much ? READ_MAX_BYTES : BACKLOG_BYTES);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    struct connection *c = stream->data;
    if (size < 0) c->has_input_ended = true;
    if (size > 0) input_borrow(&c->input, (struct span){buffer->base, (size_t)size});
    connection_advance(c);
}

static bool start_exchange(struct connection *c, struct span head, const struct err *refusal) {
    change_phase(c, PHASE_EXCHANGE);
    exchange_start(c, head, refusal);
    return true;
}

static bool step_idle(struct connection *c) {
    struct span *unread = &c->input.unread;
    /* Old clients follow a body with an empty line. */
    while (unread->size > 0 && (unread->bytes[0] == '\r' || unread->bytes[0] == '\n'))
        span_take(unread, 1);

    if (unread->size > 0) {
        c->scan = (struct head_scan){0};
        change_phase(c, PHASE_HEAD);
        return true;
    }
    if (c->has_input_ended || c->timeout.has_expired) connection_drop(c);
    return c->is_dropped;
}

static bool step_head(struct connection *c) {
    struct err e;
    enum head_state state = head_scan(&c->scan, c->input.unread, c->server->limits.head_bytes, &e);
    if (state == HEAD_COMPLETE)
        return start_exchange(c, span_take(&c->input.unread, c->scan.size), NULL);
    if (state == HEAD_REFUSED) return start_exchange(c, span_of(""), &e);
    if (c->timeout.has_expired) {
        err_set(&e, ERR_TIMEOUT, "The request's headers took more than %g s to arrive.",
                (double)c->server->limits.head_ms / SECOND_MS);
        return start_exchange(c, span_of(""), &e);
    }
    if (c->has_input_ended) connection_drop(c);
    return c->is_dropped;
}

static bool step_exchange(struct connection *c) {
    if (exchange_step(c->exchange)) return true;
    if (!exchange_is_over(c->exchange)) return false;

    enum next_action next_action = c->exchange->answer.next_action;
    exchange_finish(c->exchange);
    change_phase(c, next_action == THEN_LINGER ? PHASE_LINGERING : PHASE_IDLE);

    uv_os_fd_t fd;
    if (next_action == THEN_LINGER && uv_fileno(&c->socket.handle, &fd) == 0) shutdown(fd, SHUT_WR);
    if (next_action == THEN_CLOSE) connection_drop(c);
    return true;
}

static bool step_lingering(struct connection *c) {
    if (c->has_input_ended || c->timeout.has_expired) connection_drop(c);
    return c->is_dropped;
}

static void on_timer_closed(uv_handle_t *handle) {
    struct connection *c = handle->data;
    struct http_server *server = c->server;
    leave_phase(c);
    buffer_release(&c->input.kept);
    free(c);
    server_release(server);
}

static bool step(struct connection *c) {
    int64_t unwanted = SMALLER(c->unwanted_bytes, (int64_t)c->input.unread.size);
    span_take(&c->input.unread, (size_t)unwanted);
    c->unwanted_bytes -= unwanted;

    if (c->phase == PHASE_EXCHANGE) return step_exchange(c);
    if (c->server->state != SERVER_OPEN) connection_drop(c);
    if (c->is_dropped) return false;
    if (c->phase == PHASE_IDLE) return step_idle(c);
    return c->phase == PHASE_HEAD ? step_head(c) : step_lingering(c);
}

static void wait_for_events(struct connection *c) {
    bool should_read =
        !c->has_input_ended && (c->phase == PHASE_HEAD || c->input.unread.size < BACKLOG_BYTES);
    if (should_read && !c->is_reading) uv_read_start(&c->socket.stream, on_alloc, on_read);
    if (!should_read && c->is_reading) uv_read_stop(&c->socket.stream);
    c->is_reading = should_read;

    const struct exchange *ex = c->exchange;
    timeout_count_down(c, !ex || ex->answer.is_writing || exchange_is_receiving(ex));
}

void connection_advance(struct connection *c) {
    while (step(c)) continue;
    server_forget_wake(c);
    input_keep(&c->input);
    memory_budget_update(c);
    memory_budget_shed(c->server, c);

    if (!c->is_dropped) {
        wait_for_events(c);
    } else if (c->is_socket_closed && !c->exchange) {
        change_phase(c, PHASE_OVER);
        uv_close((uv_handle_t *)&c->timeout.timer, on_timer_closed);
    }
}

static void on_socket_closed(uv_handle_t *handle) {
    struct connection *c = handle->data;
    c->is_socket_closed = true;
    connection_advance(c);
}

void connection_drop(struct connection *c) {
    if (c->is_dropped) return;
    c->is_dropped = true;
    memory_budget_update(c);
    timeout_count_down(c, false);
    uv_close(&c->socket.handle, on_socket_closed);
    if (!c->peer.is_local) c->server->tcp_count--;
    server_resume_listeners(c->server);
}

/* After an ordinary close, the kernel would keep the unsent bytes for a client that never reads. */
void connection_reset(struct connection *c) {
    uv_os_fd_t fd;
    struct linger reset = {.l_onoff = 1, .l_linger = 0};
    if (uv_fileno(&c->socket.handle, &fd) == 0)
        setsockopt(fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    connection_drop(c);
}
