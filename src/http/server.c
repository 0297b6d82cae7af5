/* Keeps the listeners and the connections: accepts clients, evicts one at the limit of connections,
 * and shuts down. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "http/internal.h"

/* A client that has just connected, or just been answered, is about to send a request. If it could
 * be evicted, a crowd at the limit would evict each other before any of them was heard. */
#define EVICTABLE_AFTER_MS 100
#define STALLED_AFTER_MS SECOND_MS

struct http_server *http_server_open(uv_loop_t *loop, const struct http_limits *limits,
                                     const struct http_handler *handler) {
    signal(SIGPIPE, SIG_IGN);

    struct http_server *server = HEAP_NEW(struct http_server);
    server->loop = loop;
    server->limits = *limits;
    server->handler = *handler;
    server->references = 1;
    for (int phase = 0; phase < PHASE_COUNT; phase++) TAILQ_INIT(&server->in_phase[phase]);
    TAILQ_INIT(&server->woken);
    uv_idle_init(loop, &server->waker);
    uv_timer_init(loop, &server->grace);
    server->waker.data = server->grace.data = server;
    return server;
}

static void on_wake(uv_idle_t *waker) {
    struct http_server *server = waker->data;
    while (!TAILQ_EMPTY(&server->woken)) connection_advance(TAILQ_FIRST(&server->woken));
    uv_idle_stop(waker);
}

void server_wake(struct connection *c) {
    if (c->is_woken) return;
    c->is_woken = true;
    TAILQ_INSERT_TAIL(&c->server->woken, c, woken_link);
    uv_idle_start(&c->server->waker, on_wake);
}

void server_forget_wake(struct connection *c) {
    if (c->is_woken) TAILQ_REMOVE(&c->server->woken, c, woken_link);
    c->is_woken = false;
}

static bool has_free_slot(void *context) {
    const struct http_server *server = context;
    return server->tcp_count < server->limits.connections;
}

static bool evict_oldest(struct http_server *server, enum phase phase) {
    struct connection *c;
    TAILQ_FOREACH (c, &server->in_phase[phase], phase_link) {
        if (uv_now(server->loop) - c->phase_since_ms < EVICTABLE_AFTER_MS) break;
        if (c->peer.is_local || c->is_dropped) continue;
        connection_drop(c);
        return true;
    }
    return false;
}

/* Evicts a client that has stopped in the middle of sending its body or reading the answer. */
static bool evict_stalled(struct http_server *server) {
    struct connection *c;
    TAILQ_FOREACH (c, &server->in_phase[PHASE_EXCHANGE], phase_link) {
        bool is_awaited = uv_is_active((uv_handle_t *)&c->timeout.timer);
        if (!is_awaited || timeout_stalled_ms(c) < STALLED_AFTER_MS) continue;
        if (c->exchange->answer.is_writing && timeout_renew_if_delivering(c)) {
            server_wake(c);
            continue;
        }
        connection_reset(c);
        return true;
    }
    return false;
}

static bool evict_one(void *context) {
    return evict_oldest(context, PHASE_IDLE) || evict_oldest(context, PHASE_HEAD) ||
           evict_oldest(context, PHASE_LINGERING) || evict_stalled(context);
}

void server_resume_listeners(struct http_server *server) {
    for (struct listener *l = server->listeners; l; l = l->next) listener_resume(l);
}

static void on_accept(void *context, int fd, const struct peer *peer) {
    connection_open(context, fd, peer);
}

static void on_listener_closed(void *context) {
    server_release(context);
}

static void add_listener(struct http_server *server, int fd, bool is_local) {
    struct listener_owner owner = {has_free_slot, evict_one, on_accept, on_listener_closed, server};
    struct listener *l = listener_open(server->loop, fd, is_local, &owner);
    l->next = server->listeners;
    server->listeners = l;
    server->references++;
}

bool http_server_listen(struct http_server *server, const char *host, int *port, struct err *e) {
    int fd = listener_bind(host, port, e);
    if (fd >= 0) add_listener(server, fd, false);
    return fd >= 0;
}

bool http_server_listen_local(struct http_server *server, int fd, struct err *e) {
    if (listen(fd, SOMAXCONN) != 0) {
        err_set_errno(e, "Cannot listen on the local socket");
        close(fd);
        return false;
    }
    add_listener(server, fd, true);
    return true;
}

static void enter_state(struct http_server *server, enum server_state state) {
    server->state = state;
    for (int phase = 0; phase < PHASE_OVER; phase++) {
        struct connection *c;
        TAILQ_FOREACH (c, &server->in_phase[phase], phase_link) server_wake(c);
    }
}

static void on_grace_over(uv_timer_t *timer) {
    enter_state(timer->data, SERVER_PAST_GRACE);
}

void http_server_close(struct http_server *server, int64_t grace_ms, void (*on_closed)(void *)) {
    server->on_closed = on_closed;
    for (struct listener *l = server->listeners; l; l = l->next) listener_close(l);
    server->listeners = NULL;
    enter_state(server, SERVER_IN_GRACE);
    uv_timer_start(&server->grace, on_grace_over, (uint64_t)grace_ms, 0);
    server_release(server);
}

static void on_waker_closed(uv_handle_t *handle) {
    struct http_server *server = handle->data;
    if (server->on_closed) server->on_closed(server->handler.context);
    free(server);
}

static void on_grace_closed(uv_handle_t *handle) {
    struct http_server *server = handle->data;
    uv_close((uv_handle_t *)&server->waker, on_waker_closed);
}

void server_release(struct http_server *server) {
    if (--server->references == 0) uv_close((uv_handle_t *)&server->grace, on_grace_closed);
}
