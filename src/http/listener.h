/* A listening socket. It calls accept itself instead of using uv_listen, because libuv hangs up on
 * every waiting client when descriptors run out. Here they stay in the kernel's queue until a
 * connection can be taken. */
#pragma once

#include <netinet/in.h>
#include <uv.h>

#include "base/err.h"

struct peer {
    char address[INET6_ADDRSTRLEN];
    bool is_local;
};

struct listener_owner {
    bool (*has_free_slot)(void *context); /* asked for TCP only */
    bool (*evict_one)(void *context);     /* closes a connection, if one can be spared */
    void (*on_accept)(void *context, int fd, const struct peer *peer);
    void (*on_closed)(void *context);
    void *context;
};

struct listener {
    struct listener *next; /* for the owner's list */
    struct listener_owner owner;
    uv_poll_t poll;
    uv_timer_t retry;
    int fd;
    bool is_local;
    bool lacks_descriptors;
};

/* A listening TCP socket, or -1. */
int listener_bind(const char *host, int *port, struct err *e);

/* Takes over a listening socket. */
struct listener *listener_open(uv_loop_t *loop, int fd, bool is_local,
                               const struct listener_owner *owner);
void listener_resume(struct listener *l); /* Call it when a connection has closed. */
void listener_close(struct listener *l);  /* Frees it later, and then calls on_closed. */
