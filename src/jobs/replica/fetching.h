/* What a reader of originals needs in order to wait for one that is evicted; see blob/remote.h. */
#pragma once

#include <sys/queue.h>

#include "app/library.h"
#include "blob/remote.h"

struct fetch_waiter {
    void (*retry)(struct fetch_waiter *);
    STAILQ_ENTRY(fetch_waiter) link;
};

/* On the loop, after an error for which blob_is_being_fetched is true. It calls `retry` on the loop
 * when a fetch has ended, and at the latest after a quarter of a second. */
void fetch_wait(struct library *library, struct fetch_waiter *waiter);

/* On any thread: notes that someone has asked for this original, so that it is evicted last. */
void original_note_use(struct library *library, const char *sha256);
