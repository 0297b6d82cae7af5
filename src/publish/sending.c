#include "publish/sending.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void on_deadline(uv_timer_t *timer) {
    struct sending *sending = timer->data;
    sending->stop(sending, STOP_TIMED_OUT);
}

struct sending *sending_begin(uv_loop_t *loop, struct delivery *delivery) {
    struct sending *sending = HEAP_NEW(struct sending);
    sending->delivery = delivery;
    delivery->transport = sending;
    delivery->retry_after_ms = 0;
    uv_timer_init(loop, &sending->deadline);
    sending->deadline.data = sending;
    sending_set_timeout(sending, SENDING_TIMEOUT_MS);
    return sending;
}

void sending_set_timeout(struct sending *sending, int64_t timeout_ms) {
    uv_update_time(sending->deadline.loop);
    uv_timer_start(&sending->deadline, on_deadline, (uint64_t)timeout_ms, 0);
}

void sending_cancel(struct sending *sending) {
    if (!uv_is_closing((uv_handle_t *)&sending->deadline)) sending->stop(sending, STOP_CANCELLED);
}

static void on_closed(uv_handle_t *handle) {
    struct sending *sending = handle->data;
    struct delivery *delivery = sending->delivery;
    arena_release(&sending->arena);
    free(sending);
    delivery->transport = NULL;
    delivery->done(delivery);
}

void sending_end(struct sending *sending, enum delivery_outcome outcome, const char *format, ...) {
    struct delivery *delivery = sending->delivery;
    va_list args;
    va_start(args, format);
    vsnprintf(delivery->detail, sizeof delivery->detail, format, args);
    va_end(args);
    delivery->outcome = outcome;
    uv_close((uv_handle_t *)&sending->deadline, on_closed);
}

void sending_end_cancelled(struct sending *sending) {
    sending_end(sending, DELIVERY_CANCELLED, "cancelled");
}
