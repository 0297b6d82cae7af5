/* Requests that wait for a commit (long polls and event streams) or for a keyed lock. While they
 * wait, they hold no thread and no transaction. */
#include <stdlib.h>

#include "api/core/dispatch.h"
#include "api/ingest/upload_stream.h"
#include "base/clock.h"

/* A commit wakes the waiters a few at a time, so that thousands of them cannot crowd other requests
 * off the readers. */
#define WAKE_AT_ONCE 32
#define WAKE_EVERY_MS 10

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

void waiting_open(struct api *api) {
    TAILQ_INIT(&api->waiters);
    api->wake_timer = HEAP_NEW(uv_timer_t);
    uv_timer_init(api->library->loop, api->wake_timer);
    api->wake_timer->data = api;
}

void waiting_close(struct api *api) {
    uv_close((uv_handle_t *)api->wake_timer, free_handle);
}

void waiting_before_step(struct dispatch *d) {
    struct request *r = &d->request;
    bool has_time = r->wait_ms == 0 || clock_monotonic_ms() < d->waits_since_ms + r->wait_ms;
    r->is_last_try = !has_time || r->api->is_stopping || d->abort.code != ERR_NONE;
    r->is_waiting = false;
    d->arena_before_step = *r->arena;
    d->headers_before_step = r->reply.header_count;
    d->commits_seen = r->api->commits;
    r->uploads_in_flight = r->api->uploads_in_flight;
}

void waiting_interrupt(struct dispatch *d) {
    if (!d->is_in_waiters) return;
    d->is_in_waiters = false;
    TAILQ_REMOVE(&d->request.api->waiters, d, link);
    uv_timer_stop(d->wait_timer);
    dispatch_start_db_step(d);
}

static void on_wait_over(uv_timer_t *timer) {
    waiting_interrupt(timer->data);
}

/* Whether there has been a commit since the waiter's step last ran. */
static bool is_due(const struct dispatch *d) {
    return d && d->commits_seen != d->request.api->commits;
}

static void wake_some(uv_timer_t *timer) {
    struct api *api = timer->data;
    for (int i = 0; (i < WAKE_AT_ONCE || api->is_stopping) && is_due(TAILQ_FIRST(&api->waiters));
         i++)
        waiting_interrupt(TAILQ_FIRST(&api->waiters));
    if (is_due(TAILQ_FIRST(&api->waiters))) uv_timer_start(timer, wake_some, WAKE_EVERY_MS, 0);
}

static void start_waking(struct api *api) {
    if (api->is_stopping || !uv_is_active((uv_handle_t *)api->wake_timer))
        wake_some(api->wake_timer);
}

/* Keeps the waiters that are due ahead of the others, since wake_some stops at the first that is
 * not. */
static void add_waiter(struct dispatch *d) {
    struct waiters *waiters = &d->request.api->waiters;
    struct dispatch *ahead = TAILQ_LAST(waiters, waiters);
    while (ahead && is_due(d) && !is_due(ahead)) ahead = TAILQ_PREV(ahead, waiters, link);
    if (ahead) {
        TAILQ_INSERT_AFTER(waiters, ahead, d, link);
    } else {
        TAILQ_INSERT_HEAD(waiters, d, link);
    }
    d->is_in_waiters = true;
}

void waiting_forget_step(struct dispatch *d) {
    arena_rewind(d->request.arena, d->arena_before_step);
    d->request.caller = (struct caller){0};
}

void waiting_for_change(struct dispatch *d) {
    struct request *r = &d->request;
    waiting_forget_step(d); /* the next run looks everything up again */
    if (!d->wait_timer) {
        d->wait_timer = HEAP_NEW(uv_timer_t);
        uv_timer_init(r->library->loop, d->wait_timer);
        d->wait_timer->data = d;
    }
    int64_t left_ms = d->waits_since_ms + r->wait_ms - clock_monotonic_ms();
    uv_timer_start(d->wait_timer, on_wait_over, (uint64_t)LARGER(left_ms, 1), 0);
    add_waiter(d);

    /* The server's stop, an abort or a commit may have happened while the step was reading. */
    if (r->api->is_stopping || d->abort.code != ERR_NONE) waiting_interrupt(d);
    start_waking(r->api);
}

static void on_fetch_ended(struct fetch_waiter *waiter) {
    dispatch_start_db_step(CONTAINER_OF(waiter, struct dispatch, fetch_waiter));
}

/* What the step had prepared for its reply lies in the memory that is released here. */
bool waiting_for_original(struct dispatch *d, const struct err *e) {
    struct request *r = &d->request;
    if (!blob_is_being_fetched(e) || d->phase != PHASE_READ || d->abort.code != ERR_NONE)
        return false;
    r->reply.header_count = d->headers_before_step;
    r->reply.entity.check = NULL;
    http_filter_file(r->http, NULL, NULL);
    waiting_forget_step(d);
    d->err.code = ERR_NONE;
    d->fetch_waiter.retry = on_fetch_ended;
    fetch_wait(r->library, &d->fetch_waiter);
    return true;
}

void api_wake_waiters(struct api *api) {
    api->commits++;
    start_waking(api);
}

static void on_lock_granted(struct keyed_lock *lock) {
    dispatch_advance(CONTAINER_OF(lock, struct dispatch, lock));
}

/* A newer request wants this request's lock. Returns whether it may wait for it. An upload that is
 * still receiving its body is aborted to free the lock, if the mode allows. */
static bool on_lock_wanted(struct keyed_lock *lock, enum lock_mode mode) {
    struct dispatch *d = CONTAINER_OF(lock, struct dispatch, lock);
    const struct upload_stream *upload_stream = d->request.upload_stream;
    if (mode == LOCK_FAIL_IF_BUSY) return d->abort.code != ERR_NONE;
    if (d->request.route->body != BODY_FILE || d->phase > PHASE_BODY) return true;

    bool is_alive = d->abort.code == ERR_NONE &&
                    (d->phase < PHASE_BODY || upload_stream_is_flowing(upload_stream));
    if (mode == LOCK_PREEMPT_STALLED && is_alive) return false;
    struct err why;
    err_set(&why, ERR_CONFLICT, "A newer request has taken over this upload.");
    dispatch_abort(d, &why, mode == LOCK_PREEMPT_STALLED);
    return true;
}

void waiting_for_lock(struct dispatch *d) {
    struct request *r = &d->request;
    d->lock = (struct keyed_lock){
        .name = r->lock_request.name, .on_granted = on_lock_granted, .on_wanted = on_lock_wanted};
    enum lock_result result =
        keyed_lock_take(&r->library->keyed_locks, &d->lock, r->lock_request.mode);
    if (result == LOCK_REFUSED && r->lock_request.mode == LOCK_FAIL_IF_BUSY) {
        err_set(
            &d->err, ERR_KEY_IN_USE,
            "A request with this Idempotency-Key is still running. Try again when it has ended.");
    }
    if (result != LOCK_WAITING) dispatch_advance(d);
}

void waiting_release(struct dispatch *d) {
    keyed_lock_release(&d->request.library->keyed_locks, &d->lock);
    if (d->wait_timer) uv_close((uv_handle_t *)d->wait_timer, free_handle);
    d->wait_timer = NULL;
}
