/* Turns on a name, such as an upload or an idempotency key: one holder at a time, in order of
 * arrival. They live in memory, so they die with their request or the server. On the loop only. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include "base/arena.h"

/* How a newcomer treats those before it. */
enum manner {
    MANNER_POLITE,   /* waits only for those that are leaving anyway */
    MANNER_CURIOUS,  /* also ends those that have stalled; they keep what they have */
    MANNER_FORCEFUL, /* ends them all, and waits */
};

struct hold {
    const char *name;
    void (*on_granted)(struct hold *); /* after a wait */

    /* Returns whether this one will soon release. It must not release from inside the call. */
    bool (*on_wanted)(struct hold *, enum manner);

    bool is_listed;
    bool is_waiting;
    TAILQ_ENTRY(hold) link;
};
TAILQ_HEAD(holds, hold);

enum hold_result { HOLD_GRANTED, HOLD_WAITING, HOLD_REFUSED };
enum hold_result hold_take(struct holds *holds, struct hold *hold, enum manner manner);
void hold_release(struct holds *holds, struct hold *hold); /* Does nothing if it was not taken. */

/* A copy of the names, for another thread; ends with NULL. */
const char **holds_list(const struct holds *holds, struct arena *a);
