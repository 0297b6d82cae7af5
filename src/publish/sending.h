/* The publisher's side of one delivery: its memory, its deadline and its one ending. */
#pragma once

#include "publish/publisher.h"

#define SENDING_TIMEOUT_MS (14 * SECOND_MS)

enum stop_reason { STOP_CANCELLED, STOP_TIMED_OUT };

struct sending {
    struct delivery *delivery;
    struct arena arena; /* released before `done` */
    uv_timer_t deadline;

    /* Set by whatever carries the message. `stop` must lead to sending_end. */
    void (*stop)(struct sending *, enum stop_reason);
    void *carrier;
};

struct sending *sending_begin(uv_loop_t *loop, struct delivery *delivery);
void sending_set_timeout(struct sending *sending, int64_t timeout_ms);
void sending_cancel(struct sending *sending); /* Does nothing to one that has ended. */

/* `done` is called, and the sending freed, later in this turn of the loop or in the next. */
PRINTF_LIKE(3, 4)
void sending_end(struct sending *sending, enum delivery_outcome outcome, const char *format, ...);
void sending_end_cancelled(struct sending *sending);
