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

struct turn {
    const char *name;
    void (*on_granted)(struct turn *); /* after a wait */

    /* Returns whether this one will soon release. It must not release from inside the call. */
    bool (*on_wanted)(struct turn *, enum manner);

    bool is_listed;
    bool is_waiting;
    TAILQ_ENTRY(turn) link;
};
TAILQ_HEAD(turns, turn);

enum turn_result { TURN_GRANTED, TURN_WAITING, TURN_REFUSED };
enum turn_result turn_take(struct turns *turns, struct turn *turn, enum manner manner);
void turn_release(struct turns *turns, struct turn *turn); /* Does nothing if it was not taken. */

/* A copy of the names, for another thread; ends with NULL. */
const char **turns_list(const struct turns *turns, struct arena *a);
