/* Turns on a name, such as an upload or an idempotency key: one holder at a time, in order of
 * arrival. They live in memory, so they die with their request or the server. On the loop only. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include "base/arena.h"

/* How a newcomer treats those before it. */
enum lock_mode {
    LOCK_FAIL_IF_BUSY,    /* waits only for those that are leaving anyway */
    LOCK_PREEMPT_STALLED, /* also ends those that have stalled; they keep what they have */
    LOCK_PREEMPT,         /* ends them all, and waits */
};

struct keyed_lock {
    const char *name;
    void (*on_granted)(struct keyed_lock *); /* after a wait */

    /* Returns whether this one will soon release. It must not release from inside the call. */
    bool (*on_wanted)(struct keyed_lock *, enum lock_mode);

    bool is_listed;
    bool is_waiting;
    TAILQ_ENTRY(keyed_lock) link;
};
TAILQ_HEAD(keyed_locks, keyed_lock);

enum lock_result { LOCK_GRANTED, LOCK_WAITING, LOCK_REFUSED };
enum lock_result keyed_lock_take(struct keyed_locks *keyed_locks, struct keyed_lock *keyed_lock,
                                 enum lock_mode lock_mode);
void keyed_lock_release(struct keyed_locks *keyed_locks,
                        struct keyed_lock *keyed_lock); /* Does nothing if it was not taken. */

/* A copy of the names, for another thread; ends with NULL. */
const char **keyed_locks_list(const struct keyed_locks *keyed_locks, struct arena *a);
