/* A connection's one timer. */
#include <linux/sockios.h>
#include <sys/ioctl.h>

#include "http/internal.h"

static void on_run_out(uv_timer_t *timer) {
    struct connection *c = timer->data;
    c->timeout.has_run_out = true;
    connection_advance(c);
}

void timeout_renew(struct connection *c, int64_t ms) {
    uv_timer_stop(&c->timeout.timer);
    c->timeout.left_ms = ms;
    c->timeout.moved_ms = uv_now(c->server->loop);
    c->timeout.received_bytes = 0;
    c->timeout.has_run_out = false;
}

uint64_t timeout_stalled_ms(const struct connection *c) {
    return uv_now(c->server->loop) - c->timeout.moved_ms;
}

void timeout_count_down(struct connection *c, bool is_waiting) {
    /* The local peer is the owner's command, which may well sit at a prompt or behind a pager. */
    if (c->peer.is_local && c->phase != PHASE_LINGERING) return;

    uv_timer_t *timer = &c->timeout.timer;
    bool is_counting = uv_is_active((uv_handle_t *)timer);
    if (is_waiting && !is_counting && !c->timeout.has_run_out)
        uv_timer_start(timer, on_run_out, (uint64_t)c->timeout.left_ms, 0);
    if (!is_waiting && is_counting) {
        c->timeout.left_ms = (int64_t)uv_timer_get_due_in(timer);
        uv_timer_stop(timer);
    }
}

void timeout_note_received(struct connection *c, size_t size) {
    c->timeout.received_bytes += (int64_t)size;
    if (c->timeout.received_bytes >= c->server->limits.progress_bytes)
        timeout_renew(c, c->server->limits.progress_ms);
}

/* The kernel queues megabytes and asks for more only when much of that has gone, so a slow reader
 * would seem to have stopped. What counts is how much the client has acknowledged. */
bool timeout_renew_if_delivering(struct connection *c) {
    uv_os_fd_t fd;
    int queued;
    if (uv_fileno(&c->socket.handle, &fd) != 0 || ioctl(fd, SIOCOUTQ, &queued) != 0) return false;

    int64_t delivered =
        c->written_bytes - (int64_t)uv_stream_get_write_queue_size(&c->socket.stream) - queued;
    if (delivered - c->timeout.delivered_bytes < c->server->limits.progress_bytes) return false;
    c->timeout.delivered_bytes = delivered;
    timeout_renew(c, c->server->limits.progress_ms);
    return true;
}
