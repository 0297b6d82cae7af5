/* A connection's one timer. */
#include <linux/sockios.h>
#include <sys/ioctl.h>

#include "http/internal.h"

static void on_run_out(uv_timer_t *timer) {
    struct connection *c = timer->data;
    c->patience.has_run_out = true;
    connection_advance(c);
}

void patience_renew(struct connection *c, int64_t ms) {
    uv_timer_stop(&c->patience.timer);
    c->patience.left_ms = ms;
    c->patience.moved_ms = uv_now(c->server->loop);
    c->patience.received_bytes = 0;
    c->patience.has_run_out = false;
}

uint64_t patience_stalled_ms(const struct connection *c) {
    return uv_now(c->server->loop) - c->patience.moved_ms;
}

void patience_count_down(struct connection *c, bool is_waiting) {
    /* The local peer is the owner's command, which may well sit at a prompt or behind a pager. */
    if (c->peer.is_local && c->phase != PHASE_LINGERING) return;

    uv_timer_t *timer = &c->patience.timer;
    bool is_counting = uv_is_active((uv_handle_t *)timer);
    if (is_waiting && !is_counting && !c->patience.has_run_out)
        uv_timer_start(timer, on_run_out, (uint64_t)c->patience.left_ms, 0);
    if (!is_waiting && is_counting) {
        c->patience.left_ms = (int64_t)uv_timer_get_due_in(timer);
        uv_timer_stop(timer);
    }
}

void patience_note_received(struct connection *c, size_t size) {
    c->patience.received_bytes += (int64_t)size;
    if (c->patience.received_bytes >= c->server->limits.progress_bytes)
        patience_renew(c, c->server->limits.progress_ms);
}

/* The kernel queues megabytes and asks for more only when much of that has gone, so a slow reader
 * would seem to have stopped. What counts is how much the client has acknowledged. */
bool patience_renew_if_delivering(struct connection *c) {
    uv_os_fd_t fd;
    int queued;
    if (uv_fileno(&c->socket.handle, &fd) != 0 || ioctl(fd, SIOCOUTQ, &queued) != 0) return false;

    int64_t delivered =
        c->written_bytes - (int64_t)uv_stream_get_write_queue_size(&c->socket.stream) - queued;
    if (delivered - c->patience.delivered_bytes < c->server->limits.progress_bytes) return false;
    c->patience.delivered_bytes = delivered;
    patience_renew(c, c->server->limits.progress_ms);
    return true;
}
