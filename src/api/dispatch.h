/* A request's way through its route. Private to the dispatcher: dispatch.c takes it from phase to
 * phase, and waiting.c keeps it while it waits for a change or for its turn. */
#pragma once

#include "api/request.h"
#include "base/buffer.h"

enum phase {
    PHASE_BEGIN,
    PHASE_ADMIT,
    PHASE_HOLD,
    PHASE_READMIT, /* what admit saw may have changed while another held the name */
    PHASE_BODY,
    PHASE_READ,
    PHASE_WORK,
    PHASE_WRITE,
    PHASE_END,
};

struct dispatch {
    struct request request;
    enum phase phase;
    struct err err;
    int64_t started_ms;
    struct err abort; /* why the client has gone, or has been displaced */

    struct db_step step;
    struct task task;
    struct buffer json;
    struct hold hold;

    int64_t commits_seen;
    struct arena arena_before_step;
    uv_timer_t *wait_timer;
    bool is_parked;
    LIST_ENTRY(dispatch) link;
};

void dispatch_advance(struct dispatch *d); /* The phase has ended, with d->err if it failed. */
void dispatch_start_db_step(struct dispatch *d);
void dispatch_abort(struct dispatch *d, const struct err *why, bool may_keep_bytes);

void waiting_before_step(struct dispatch *d);
void waiting_for_change(struct dispatch *d);
void waiting_interrupt(struct dispatch *d); /* If it waits for a change, its step runs again now. */
void waiting_for_turn(struct dispatch *d);
void waiting_release(struct dispatch *d);
