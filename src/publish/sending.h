/* A sending is the publisher's private state for one delivery. It holds the memory and the
 * deadline, and makes sure that `done` is called exactly once. */
#pragma once

#include "publish/publisher.h"

#define SENDING_TIMEOUT_MS (20 * SECOND_MS) /* Standard Webhooks asks for 15 to 30 s */

enum stop_reason { STOP_CANCELLED, STOP_TIMED_OUT };

struct sending {
    struct delivery *delivery;
    struct arena arena; /* released before `done` */
    uv_timer_t deadline;

    /* The adapter sets these. `stop` must lead to a call of sending_end, and `carrier` is the
     * adapter's own state. */
    void (*stop)(struct sending *, enum stop_reason);
    void *carrier;
};

struct sending *sending_begin(uv_loop_t *loop, struct delivery *delivery);
void sending_set_timeout(struct sending *sending, int64_t timeout_ms);
void sending_cancel(struct sending *sending); /* Does nothing to one that has ended. */

/* Records the outcome. `done` is called, and the sending freed, later in this iteration of the loop
 * or in the next. */
PRINTF_LIKE(3, 4)
void sending_end(struct sending *sending, enum delivery_outcome outcome, const char *format, ...);
void sending_end_cancelled(struct sending *sending);
