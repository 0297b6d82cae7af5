#include "http/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/log.h"

#define ACCEPTS_AT_ONCE 64
#define RETRY_MS 50
#define UNSENT_MAX_BYTES (128 * KIB) /* or the kernel holds megabytes for a stalled client */

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    struct sockaddr_storage storage;
};

static bool set_option(int fd, int level, int name, int value) {
    return setsockopt(fd, level, name, &value, sizeof value) == 0;
}

/* Accepted sockets inherit the TCP options. */
static bool bind_and_listen(int fd, union address *address) {
    bool is_v6 = address->any.sa_family == AF_INET6;
    socklen_t size = is_v6 ? sizeof address->v6 : sizeof address->v4;
    if (is_v6 && !set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0)) return false;
    return set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1) &&
           set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1) &&
           set_option(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_MAX_BYTES) &&
           bind(fd, &address->any, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
           getsockname(fd, &address->any, &size) == 0;
}

int listener_bind(const char *host, int *port, struct err *e) {
    union address address;
    if (*port < 0 || *port > UINT16_MAX ||
        (uv_ip4_addr(host, *port, &address.v4) != 0 &&
         uv_ip6_addr(host, *port, &address.v6) != 0)) {
        err_set(e, ERR_INVALID,
                "Cannot listen on %s port %d: give a numeric address and a port up to 65535.", host,
                *port);
        return -1;
    }

    int fd = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || !bind_and_listen(fd, &address)) {
        err_set_errno(e, "Cannot listen on %s port %d", host, *port);
        if (fd >= 0) close(fd);
        return -1;
    }
    *port = ntohs(address.any.sa_family == AF_INET6 ? address.v6.sin6_port : address.v4.sin_port);
    return fd;
}

static struct peer peer_of(const union address *address) {
    struct peer peer = {.address = "local"};
    const struct in6_addr *v6 = &address->v6.sin6_addr;
    if (address->any.sa_family == AF_UNIX)
        peer.is_local = true;
    else if (address->any.sa_family == AF_INET)
        inet_ntop(AF_INET, &address->v4.sin_addr, peer.address, sizeof peer.address);
    else if (IN6_IS_ADDR_V4MAPPED(v6))
        inet_ntop(AF_INET, &v6->s6_addr[12], peer.address, sizeof peer.address);
    else
        inet_ntop(AF_INET6, v6, peer.address, sizeof peer.address);
    return peer;
}

enum attempt { ACCEPTED, NOBODY_THERE, NO_SLOT };

static enum attempt accept_one(struct listener *l) {
    if (!l->is_local && !l->owner.has_free_slot(l->owner.context)) return NO_SLOT;

    union address address = {.storage = {0}};
    socklen_t size = sizeof address;
    int fd = accept4(l->fd, &address.any, &size, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0 && (errno == EAGAIN || errno == ECONNABORTED || errno == EINTR)) return NOBODY_THERE;
    if (fd < 0) {
        if (!l->lacks_descriptors)
            LOG(LOG_WARN, "new connections must wait", LOG_TEXT("cause", uv_strerror(-errno)));
        l->lacks_descriptors = true;
        return NO_SLOT;
    }

    struct peer peer = peer_of(&address);
    l->owner.on_accept(l->owner.context, fd, &peer);
    return ACCEPTED;
}

static void on_retry(uv_timer_t *timer) {
    listener_resume(timer->data);
}

static void on_readable(uv_poll_t *poll, int status, UNUSED int events) {
    struct listener *l = poll->data;

    /* A readable socket proves only that one client waits, so at most one is evicted for it. */
    enum attempt attempt = status < 0 ? NO_SLOT : accept_one(l);
    if (attempt == NO_SLOT) {
        if (status == 0 && l->owner.evict_one(l->owner.context)) return;
        uv_poll_stop(poll);
        uv_timer_start(&l->retry, on_retry, RETRY_MS, 0);
        return;
    }
    for (int i = 1; i < ACCEPTS_AT_ONCE && attempt == ACCEPTED; i++) attempt = accept_one(l);
    if (attempt == NOBODY_THERE) l->lacks_descriptors = false;
}

struct listener *listener_open(uv_loop_t *loop, int fd, bool is_local,
                               const struct listener_owner *owner) {
    struct listener *l = HEAP_NEW(struct listener);
    *l = (struct listener){.owner = *owner, .fd = fd, .is_local = is_local};
    int status = uv_poll_init_socket(loop, &l->poll, fd); /* also makes it non-blocking */
    if (status != 0) die("http: cannot watch a listening socket: %s", uv_strerror(status));
    uv_timer_init(loop, &l->retry);
    l->poll.data = l->retry.data = l;
    listener_resume(l);
    return l;
}

void listener_resume(struct listener *l) {
    if (uv_is_active((uv_handle_t *)&l->poll)) return;
    uv_timer_stop(&l->retry);
    uv_poll_start(&l->poll, UV_READABLE, on_readable);
}

static void on_retry_closed(uv_handle_t *handle) {
    struct listener *l = handle->data;
    struct listener_owner owner = l->owner;
    free(l);
    owner.on_closed(owner.context);
}

static void on_poll_closed(uv_handle_t *handle) {
    struct listener *l = handle->data;
    uv_close((uv_handle_t *)&l->retry, on_retry_closed);
}

void listener_close(struct listener *l) {
    uv_timer_stop(&l->retry);
    uv_close((uv_handle_t *)&l->poll, on_poll_closed);
    close(l->fd);
}
