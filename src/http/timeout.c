/* The timer that ends a connection whose client is idle or too slow. See struct timeout. */
#include <linux/sockios.h>
#include <sys/ioctl.h>

#include "http/internal.h"

static void on_expired(uv_timer_t *timer) {
    struct connection *c = timer->data;
    c->timeout.has_expired = true;
    connection_advance(c);
}

void timeout_renew(struct connection *c, int64_t ms) {
    uv_timer_stop(&c->timeout.timer);
    c->timeout.left_ms = ms;
    c->timeout.moved_ms = uv_now(c->server->loop);
    c->timeout.received_bytes = 0;
    c->timeout.has_expired = false;
}

uint64_t timeout_stalled_ms(const struct connection *c) {
    return uv_now(c->server->loop) - c->timeout.moved_ms;
}

void timeout_count_down(struct connection *c, bool is_waiting) {
    /* A local client is one of the commands, which may be waiting at a prompt or in a pager. */
    if (c->peer.is_local && c->phase != PHASE_LINGERING) return;

    uv_timer_t *timer = &c->timeout.timer;
    bool is_counting = uv_is_active((uv_handle_t *)timer);
    if (is_waiting && !is_counting && !c->timeout.has_expired)
        uv_timer_start(timer, on_expired, (uint64_t)c->timeout.left_ms, 0);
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

/* Renews the timeout if the client has acknowledged enough bytes since the last check. Finished
 * writes are no measure of that: the kernel queues a lot and asks for more only when much of it has
 * gone, so a slow reader would seem to have stopped. */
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
