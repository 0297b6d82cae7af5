/* Locks on names, such as an upload's id or an idempotency key. Each name has one holder at a time,
 * and the others wait in order of arrival. The locks exist only in memory, so they end with their
 * request or the server. Every call is made on the loop. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include "base/arena.h"

/* What a request for a lock does about those that hold it or wait for it already. */
enum lock_mode {
    LOCK_FAIL_IF_BUSY,    /* waits only for holders that are about to release */
    LOCK_PREEMPT_STALLED, /* also aborts stalled holders, which keep their bytes */
    LOCK_PREEMPT,         /* aborts all holders, and waits for them to release */
};

struct keyed_lock {
    const char *name;
    void (*on_granted)(struct keyed_lock *); /* after a wait */

    /* Called when another wants the same name. Returns false to refuse the other, or true if this
     * one will soon release. It must not release from inside the call. */
    bool (*on_wanted)(struct keyed_lock *, enum lock_mode);

    bool is_listed;
    bool is_waiting;
    TAILQ_ENTRY(keyed_lock) link;
};
TAILQ_HEAD(keyed_locks, keyed_lock);

enum lock_result { LOCK_GRANTED, LOCK_WAITING, LOCK_REFUSED };
enum lock_result keyed_lock_take(struct keyed_locks *locks, struct keyed_lock *lock,
                                 enum lock_mode mode);
void keyed_lock_release(struct keyed_locks *locks,
                        struct keyed_lock *lock); /* Does nothing if it was not taken. */

/* A copy of the names, for another thread; ends with NULL. */
const char **keyed_locks_list(const struct keyed_locks *locks, struct arena *a);
