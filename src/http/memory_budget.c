/* Limits the memory that all connections together hold for heads, bodies and answers. Past a
 * quarter of the limit, the budget is tight, and bodies move in small pieces. Past the limit,
 * connections that hold more than an equal share are reset, starting with the one whose bytes times
 * its time without progress is the largest. */
#include <malloc.h>

#include "base/log.h"
#include "http/internal.h"

bool memory_budget_is_tight(const struct http_server *server) {
    return server->buffered_bytes > server->limits.memory_bytes / 4;
}

bool http_is_short_of_memory(struct http_exchange *x) {
    return memory_budget_is_tight(exchange_of(x)->connection->server);
}

void http_note_held(struct http_exchange *x, size_t size) {
    exchange_of(x)->handler_bytes = size;
    server_wake(exchange_of(x)->connection);
}

/* The piece being written usually lies in the arena or the handler's memory, so it is not added. */
static size_t weight_of(const struct exchange *ex) {
    return LARGER(ex->arena_bytes + ex->handler_bytes, ex->answer.writing_body_bytes);
}

void memory_budget_update(struct connection *c) {
    size_t bytes = c->input.kept.capacity + (c->exchange ? weight_of(c->exchange) : 0);
    if (c->is_dropped || c->peer.is_local) bytes = 0;
    c->server->buffered_bytes = c->server->buffered_bytes - c->buffered_bytes + bytes;
    c->buffered_bytes = bytes;
}

static struct connection *find_worst(struct http_server *server, const struct connection *spared) {
    struct connection *worst = NULL;
    uint64_t most = 0;
    size_t share_bytes = server->limits.memory_bytes / LARGER(server->tcp_count, 1);
    for (int phase = 0; phase < PHASE_OVER; phase++) {
        struct connection *c;
        TAILQ_FOREACH (c, &server->in_phase[phase], phase_link) {
            uint64_t cost = c->buffered_bytes * (timeout_stalled_ms(c) + 1);
            if (c == spared || c->buffered_bytes <= share_bytes || cost <= most) continue;
            worst = c;
            most = cost;
        }
    }
    return worst;
}

/* After many connections have ended, small live allocations are scattered through the freed memory,
 * and malloc would not return it to the kernel by itself. */
static void give_back_memory(struct http_server *server) {
    server->peak_buffered_bytes = LARGER(server->peak_buffered_bytes, server->buffered_bytes);
    size_t freed_bytes = server->peak_buffered_bytes - server->buffered_bytes;
    if (freed_bytes <= server->limits.memory_bytes / 4) return;
    server->peak_buffered_bytes = server->buffered_bytes;
    malloc_trim(0);
}

void memory_budget_shed(struct http_server *server, const struct connection *spared) {
    give_back_memory(server);
    if (!memory_budget_is_tight(server)) server->has_shed = false;
    while (server->buffered_bytes > server->limits.memory_bytes) {
        struct connection *worst = find_worst(server, spared);
        if (!worst) return;
        if (!server->has_shed) LOG(LOG_WARN, "slow clients hold too much memory, and are cut off");
        server->has_shed = true;
        /* So that the freed bytes lead to a trim. */
        server->peak_buffered_bytes += worst->buffered_bytes;
        connection_reset(worst);
    }
}
