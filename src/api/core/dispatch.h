/* The dispatcher's private state for one request. dispatch.c takes the request from phase to phase,
 * waiting.c holds it while it waits for a commit or a lock, and streaming.c while its answer is
 * sent in pieces. */
#pragma once

#include "api/core/request.h"
#include "base/buffer.h"
#include "jobs/replica/fetching.h"

enum phase {
    PHASE_BEGIN,
    PHASE_ADMIT,
    PHASE_LOCK,
    PHASE_READMIT, /* admit again: what it saw may have changed while it waited for the lock */
    PHASE_BODY,
    PHASE_READ,
    PHASE_WORK,
    PHASE_CALL,
    PHASE_WRITE,
    PHASE_END,
};

struct dispatch {
    struct request request;
    enum phase phase;
    struct err err;
    int64_t started_ms;
    struct err abort; /* set if the client has gone, or a newer request has taken its lock */

    struct db_step step;
    struct task task;
    struct keyed_lock lock;

    bool is_charged; /* against the rate limit */
    bool is_counted_in_flight;

    int64_t waits_since_ms;
    int64_t commits_seen;
    struct arena arena_before_step;
    uv_timer_t *wait_timer;
    bool is_in_waiters;
    TAILQ_ENTRY(dispatch) link;
    size_t headers_before_step;
    struct fetch_waiter fetch_waiter;

    bool is_streaming;
    bool is_piece_sent;
    int64_t streams_for_key;
    LIST_ENTRY(dispatch) stream_link;
};

/* Ends the current phase, which has failed if d->err is set, and starts the next or answers. */
void dispatch_advance(struct dispatch *d);
void dispatch_start_db_step(struct dispatch *d);
void dispatch_abort(struct dispatch *d, const struct err *why, bool may_keep_bytes);

void waiting_open(struct api *api);
void waiting_close(struct api *api);
void waiting_before_step(struct dispatch *d);
void waiting_forget_step(struct dispatch *d); /* Releases what the step allocated. */
void waiting_for_change(struct dispatch *d);
void waiting_interrupt(struct dispatch *d); /* If it waits for a change, its step runs again now. */
/* If the read step, or a download's work, has failed because an original is being fetched, this has
 * the read step run again later, and returns true. */
bool waiting_for_original(struct dispatch *d, const struct err *e);
void waiting_for_lock(struct dispatch *d);
void waiting_release(struct dispatch *d);

MUST_USE bool streaming_admit(struct dispatch *d, struct err *e);
void streaming_on_ready(struct http_exchange *x);
void streaming_after_step(struct dispatch *d, const struct err *e);
void streaming_release(struct dispatch *d);

void request_log(struct request *r, int64_t took_ms);
