/* The link looks up the host, and tries its addresses one after the other, each for
 * ADDRESS_TIMEOUT_MS. It reports the first that connects, and later the loss of that connection.
 * hiredis's own libuv adapter is not used, since it ignores socket errors. */
#include "publish/redis_link.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

#define ADDRESS_TIMEOUT_MS (5 * SECOND_MS)

struct redis_link {
    const struct redis_target *target;
    struct redis_link_owner *owner; /* NULL once closed */
    int references;                 /* one each for the timer, the lookup and every watch */
    uv_timer_t timer;
    uv_getaddrinfo_t lookup;
    bool is_looking_up;
    struct addrinfo *addresses, *untried;
    redisAsyncContext *redis;
    bool was_connected;
    char why[100];
};

struct watch {
    uv_poll_t poll;
    int events;
    struct redis_link *link;
};

static void release_reference(struct redis_link *link) {
    if (--link->references > 0) return;
    uv_freeaddrinfo(link->addresses);
    free(link);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    struct redis_link *link = ((struct watch *)poll->data)->link;
    bool is_readable = link->was_connected && (status < 0 || events & UV_READABLE);
    if (!is_readable) {
        redisAsyncHandleWrite(link->redis);
    } else if (link->redis->replies.head) {
        redisAsyncHandleRead(link->redis);
    } else {
        redisAsyncFree(link->redis); /* the end, or a reply that nothing asked for */
    }
}

static void change_events(struct watch *watch, int added, int removed) {
    watch->events = (watch->events | added) & ~removed;
    uv_poll_start(&watch->poll, watch->events, on_ready);
}

static void add_read(void *watch) {
    change_events(watch, UV_READABLE, 0);
}

static void remove_read(void *watch) {
    change_events(watch, 0, UV_READABLE);
}

static void add_write(void *watch) {
    change_events(watch, UV_WRITABLE, 0);
}

static void remove_write(void *watch) {
    change_events(watch, 0, UV_WRITABLE);
}

static void on_watch_closed(uv_handle_t *handle) {
    struct watch *watch = handle->data;
    release_reference(watch->link);
    free(watch);
}

static void on_attempt_over(uv_timer_t *timer);

static void give_up_attempt(struct redis_link *link, const char *why) {
    snprintf(link->why, sizeof link->why, "cannot connect: %.80s", why);
    uv_timer_start(&link->timer, on_attempt_over, 0, 0);
}

/* hiredis is about to close the socket and free the context. */
static void on_cleanup(void *context) {
    struct watch *watch = context;
    struct redis_link *link = watch->link;
    redisAsyncContext *redis = link->redis;
    link->redis = NULL;
    uv_close((uv_handle_t *)&watch->poll, on_watch_closed);
    if (!link->owner) return;

    /* hiredis's text for a protocol error is not passed on, since it quotes the peer's answer. */
    const char *why = redis->c.err == REDIS_ERR_PROTOCOL ? "it is not Redis" : redis->c.errstr;
    if (link->was_connected) {
        link->owner->on_lost(link->owner, why);
    } else {
        give_up_attempt(link, redis->c.err ? why : "timed out");
    }
}

static void on_connect(const redisAsyncContext *redis, int status) {
    struct redis_link *link = redis->data;
    if (status != REDIS_OK) return;
    link->was_connected = true;
    uv_timer_stop(&link->timer);
    if (!link->target->socket_path) redisEnableKeepAlive(&link->redis->c);
    link->owner->on_connected(link->owner, link->redis);
}

static void attempt(struct redis_link *link, redisAsyncContext *redis) {
    if (!redis) die("cannot allocate a Redis connection");
    struct watch *watch = HEAP_NEW(struct watch);
    int error = redis->err ? 0 : uv_poll_init(link->timer.loop, &watch->poll, redis->c.fd);
    if (redis->err || error) {
        give_up_attempt(link, error ? uv_strerror(error) : redis->errstr);
        redisAsyncFree(redis);
        free(watch);
        return;
    }
    fcntl(redis->c.fd, F_SETFD, FD_CLOEXEC);
    uv_unref((uv_handle_t *)&watch->poll);
    watch->poll.data = watch;
    watch->link = link;
    link->references++;
    link->redis = redis;

    redis->data = link;
    redis->ev.data = watch;
    redis->ev.addRead = add_read;
    redis->ev.delRead = remove_read;
    redis->ev.addWrite = add_write;
    redis->ev.delWrite = remove_write;
    redis->ev.cleanup = on_cleanup;
    redisAsyncSetConnectCallback(redis, on_connect);
    add_read(watch); /* to notice an idle connection's end */
    uv_timer_start(&link->timer, on_attempt_over, ADDRESS_TIMEOUT_MS, 0);
}

static void attempt_next_address(struct redis_link *link) {
    char numeric[NI_MAXHOST];
    for (const struct addrinfo *address; (address = link->untried);) {
        link->untried = address->ai_next;
        if (getnameinfo(address->ai_addr, address->ai_addrlen, numeric, sizeof numeric, NULL, 0,
                        NI_NUMERICHOST) == 0) {
            attempt(link, redisAsyncConnect(numeric, link->target->port));
            return;
        }
    }
    link->owner->on_lost(link->owner, link->why);
}

static void on_attempt_over(uv_timer_t *timer) {
    struct redis_link *link = timer->data;
    if (link->redis) {
        redisAsyncFree(link->redis); /* on_cleanup then restarts this timer */
    } else {
        attempt_next_address(link);
    }
}

static void on_looked_up(uv_getaddrinfo_t *lookup, UNUSED int status, struct addrinfo *addresses) {
    struct redis_link *link = lookup->data;
    link->is_looking_up = false;
    link->addresses = link->untried = addresses;
    if (link->owner) attempt_next_address(link);
    release_reference(link);
}

static void look_up(struct redis_link *link) {
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    TEXT_COPY(link->why, "cannot find the host");
    link->lookup.data = link;
    link->is_looking_up = uv_getaddrinfo(link->timer.loop, &link->lookup, on_looked_up,
                                         link->target->host, NULL, &hints) == 0;
    if (link->is_looking_up) {
        link->references++;
    } else {
        uv_timer_start(&link->timer, on_attempt_over, 0, 0);
    }
}

struct redis_link *redis_link_open(uv_loop_t *loop, const struct redis_target *target,
                                   struct redis_link_owner *owner) {
    struct redis_link *link = HEAP_NEW(struct redis_link);
    link->target = target;
    link->owner = owner;
    link->references = 1;
    uv_timer_init(loop, &link->timer);
    uv_unref((uv_handle_t *)&link->timer);
    link->timer.data = link;
    if (target->socket_path) {
        attempt(link, redisAsyncConnectUnix(target->socket_path));
    } else {
        look_up(link);
    }
    return link;
}

bool redis_link_has_surplus(const struct redis_link *link) {
    const redisReader *reader = link->redis->c.reader;
    return !link->redis->replies.head && reader->pos < reader->len;
}

static void on_timer_closed(uv_handle_t *handle) {
    release_reference(handle->data);
}

void redis_link_close(struct redis_link *link) {
    link->owner = NULL;
    if (link->is_looking_up) uv_cancel((uv_req_t *)&link->lookup);
    if (link->redis) redisAsyncFree(link->redis);
    uv_close((uv_handle_t *)&link->timer, on_timer_closed);
}
