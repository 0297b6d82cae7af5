/* One hiredis connection on the loop, from the lookup of its host until it is lost. */
#pragma once

#include <hiredis/async.h>
#include <uv.h>

#include "publish/redis_url.h"

struct redis_link_owner {
    /* The context is the link's, and its `data` too. It serves until on_lost or the close. */
    void (*on_connected)(struct redis_link_owner *, redisAsyncContext *redis);
    void (*on_lost)(struct redis_link_owner *, const char *why); /* also if it never connects */
};

struct redis_link;

/* Calls back only from the loop. The target and the owner live until the close. */
struct redis_link *redis_link_open(uv_loop_t *loop, const struct redis_target *target,
                                   struct redis_link_owner *owner);

/* hiredis aborts at a reply that nothing asked for. So a callback that was given a reply asks
 * whether such a one comes next, and if so closes the link. */
bool redis_link_has_surplus(const struct redis_link *link);

/* Also from a callback. Commands that await a reply get NULL, at once or when that callback
 * returns. A lookup that has begun cannot be stopped, and keeps the loop alive until it ends. */
void redis_link_close(struct redis_link *link);
