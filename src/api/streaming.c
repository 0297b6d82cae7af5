/* An answer with no end. Whenever the client has taken the last piece, the route's read step runs
 * again, and waits for a change until it has more. The caller is checked anew each time. */
#include "api/dispatch.h"
#include "base/clock.h"

#define STREAMS_PER_ACCOUNT 64 /* each one is a read after every commit */

bool streaming_admit(struct dispatch *d, struct err *e) {
    struct api *api = d->request.api;
    d->streams_for_key = d->request.caller.user.key;
    size_t count = 0;
    const struct dispatch *other = NULL;
    LIST_FOREACH (other, &api->streams, stream_link)
        count += other->streams_for_key == d->streams_for_key;
    if (count >= STREAMS_PER_ACCOUNT) {
        return fail(e, ERR_THROTTLED, "This account has %d event streams open. Close some.",
                    STREAMS_PER_ACCOUNT);
    }
    LIST_INSERT_HEAD(&api->streams, d, stream_link);
    d->is_streaming = true;
    return true;
}

static void send_piece(struct dispatch *d) {
    struct request *r = &d->request;
    d->is_piece_sent = true;
    http_stream_send(r->http, r->stream.bytes, r->stream.size);
}

void streaming_on_ready(struct http_exchange *x) {
    struct dispatch *d = CONTAINER_OF(request_of(x), struct dispatch, request);
    struct request *r = &d->request;
    if (!d->is_piece_sent) {
        send_piece(d); /* the one that opened the stream */
        return;
    }
    r->stream.size = 0;
    d->waits_since_ms = clock_monotonic_ms();
    dispatch_start_db_step(d);
}

void streaming_after_step(struct dispatch *d, const struct err *e) {
    struct request *r = &d->request;
    waiting_forget_step(d);
    if (e->code != ERR_NONE || d->abort.code != ERR_NONE || r->api->is_stopping) {
        http_stream_end(r->http);
    } else {
        send_piece(d);
    }
}

void streaming_release(struct dispatch *d) {
    if (d->is_streaming) LIST_REMOVE(d, stream_link);
    buffer_release(&d->request.stream);
}
