/* Requests that wait, holding no thread and no transaction. */
#include <stdlib.h>

#include "api/dispatch.h"
#include "api/intake.h"
#include "base/clock.h"

void waiting_before_step(struct dispatch *d) {
    struct request *r = &d->request;
    bool has_time = r->wait_ms == 0 || clock_monotonic_ms() < d->waits_since_ms + r->wait_ms;
    r->may_wait = has_time && !r->api->is_stopping && d->abort.code == ERR_NONE;
    r->is_waiting = false;
    d->arena_before_step = *r->arena;
    d->commits_seen = r->api->commits;
    r->uploads_in_flight = r->api->uploads_in_flight;
}

void waiting_interrupt(struct dispatch *d) {
    if (!d->is_parked) return;
    d->is_parked = false;
    LIST_REMOVE(d, link);
    uv_timer_stop(d->wait_timer);
    dispatch_start_db_step(d);
}

static void on_wait_over(uv_timer_t *timer) {
    waiting_interrupt(timer->data);
}

void waiting_forget_step(struct dispatch *d) {
    arena_rewind(d->request.arena, d->arena_before_step);
    d->request.caller = (struct caller){0};
}

void waiting_for_change(struct dispatch *d) {
    struct request *r = &d->request;
    waiting_forget_step(d); /* it will find it all again */
    if (!d->wait_timer) {
        d->wait_timer = HEAP_NEW(uv_timer_t);
        uv_timer_init(r->library->loop, d->wait_timer);
        d->wait_timer->data = d;
    }
    int64_t left_ms = d->waits_since_ms + r->wait_ms - clock_monotonic_ms();
    uv_timer_start(d->wait_timer, on_wait_over, (uint64_t)LARGER(left_ms, 1), 0);
    d->is_parked = true;
    LIST_INSERT_HEAD(&r->api->waiters, d, link);

    /* Any of these may have happened while the step was reading. */
    if (d->commits_seen != r->api->commits || r->api->is_stopping || d->abort.code != ERR_NONE) {
        waiting_interrupt(d);
    }
}

void api_wake_waiters(struct api *api) {
    api->commits++;
    while (!LIST_EMPTY(&api->waiters)) waiting_interrupt(LIST_FIRST(&api->waiters));
}

static void on_turn(struct hold *hold) {
    dispatch_advance(CONTAINER_OF(hold, struct dispatch, hold));
}

static bool on_turn_wanted(struct hold *hold, enum manner manner) {
    struct dispatch *d = CONTAINER_OF(hold, struct dispatch, hold);
    const struct intake *intake = d->request.intake;
    if (manner == MANNER_POLITE) return d->abort.code != ERR_NONE;
    if (d->request.route->body != BODY_FILE || d->phase > PHASE_BODY) return true;

    bool is_alive =
        d->abort.code == ERR_NONE && (d->phase < PHASE_BODY || intake_is_flowing(intake));
    if (manner == MANNER_CURIOUS && is_alive) return false;
    struct err why;
    err_set(&why, ERR_CONFLICT, "A newer request has taken over this upload.");
    dispatch_abort(d, &why, manner == MANNER_CURIOUS);
    return true;
}

void waiting_for_turn(struct dispatch *d) {
    struct request *r = &d->request;
    d->hold =
        (struct hold){.name = r->turn.name, .on_granted = on_turn, .on_wanted = on_turn_wanted};
    enum hold_result result = hold_take(&r->library->holds, &d->hold, r->turn.manner);
    if (result == HOLD_REFUSED && r->turn.manner == MANNER_POLITE) {
        err_set(
            &d->err, ERR_KEY_IN_USE,
            "A request with this Idempotency-Key is still running. Try again when it has ended.");
    }
    if (result != HOLD_WAITING) dispatch_advance(d);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

void waiting_release(struct dispatch *d) {
    hold_release(&d->request.library->holds, &d->hold);
    if (d->wait_timer) uv_close((uv_handle_t *)d->wait_timer, free_handle);
    d->wait_timer = NULL;
}
