/* Runs one hiredis connection on the event loop, from the lookup of its host until it is lost. */
#pragma once

#include <hiredis/async.h>
#include <uv.h>

#include "publish/redis_url.h"

struct redis_link_owner {
    /* The link owns `redis` and its `data` field. The owner may use it until on_lost or
     * redis_link_close. */
    void (*on_connected)(struct redis_link_owner *, redisAsyncContext *redis);
    void (*on_lost)(struct redis_link_owner *, const char *why); /* also if it never connects */
};

struct redis_link;

/* Starts to connect. The callbacks run later, from the loop. `target` and `owner` must stay valid
 * until the link is closed. */
struct redis_link *redis_link_open(uv_loop_t *loop, const struct redis_target *target,
                                   struct redis_link_owner *owner);

/* Whether more data has arrived although no command awaits a reply. hiredis would abort the process
 * on parsing it, so each reply callback must check this, and close the link if it is true. */
bool redis_link_has_surplus(const struct redis_link *link);

/* May be called from a callback. Commands that await a reply get NULL, at once or when that
 * callback returns. A host lookup that has begun cannot be stopped, and keeps the loop alive until
 * it ends. */
void redis_link_close(struct redis_link *link);
