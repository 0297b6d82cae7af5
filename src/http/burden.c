/* What all connections together may hold in memory: heads and bodies on their way in, and answers
 * on their way out. Past a quarter of the limit, bodies move in small pieces. Past the limit, the
 * connection that has held the most for the longest is cut off. */
#include "base/log.h"
#include "http/internal.h"

bool burden_is_heavy(const struct http_server *server) {
    return server->burden_bytes > server->limits.memory_bytes / 4;
}

bool http_is_short_of_memory(struct http_exchange *x) {
    return burden_is_heavy(exchange_of(x)->connection->server);
}

void http_note_held(struct http_exchange *x, size_t size) {
    exchange_of(x)->handler_bytes = size;
    server_wake(exchange_of(x)->connection);
}

void burden_weigh(struct connection *c) {
    const struct exchange *ex = c->exchange;
    size_t bytes = c->input.kept.capacity + (ex ? ex->own_bytes + ex->handler_bytes : 0);
    if (c->is_dropped || c->peer.is_local) bytes = 0;
    c->server->burden_bytes = c->server->burden_bytes - c->burden_bytes + bytes;
    c->burden_bytes = bytes;
}

static struct connection *find_worst(struct http_server *server, const struct connection *spared) {
    struct connection *worst = NULL;
    uint64_t most = 0;
    for (int phase = 0; phase < PHASE_OVER; phase++) {
        struct connection *c;
        TAILQ_FOREACH (c, &server->in_phase[phase], phase_link) {
            uint64_t cost = c->burden_bytes * (patience_stalled_ms(c) + 1);
            if (c == spared || cost <= most) continue;
            worst = c;
            most = cost;
        }
    }
    return worst;
}

void burden_shed(struct http_server *server, const struct connection *spared) {
    if (!burden_is_heavy(server)) server->has_shed = false;
    while (server->burden_bytes > server->limits.memory_bytes) {
        struct connection *worst = find_worst(server, spared);
        if (!worst) return;
        if (!server->has_shed) LOG(LOG_WARN, "slow clients hold too much memory, and are cut off");
        server->has_shed = true;
        answer_give_up(worst);
    }
}
