/* Sends an answer in pieces: an event stream, which has no end, or a download. Whenever the client
 * has taken a piece, the route's read step runs again, and may wait for a commit until it has more.
 * The caller's credentials are checked again for each piece. */
#include "api/core/dispatch.h"
#include "api/core/reply.h"
#include "base/clock.h"

#define STREAMS_PER_CALLER 64 /* each event stream costs a read after every commit */

static bool is_alike(const struct dispatch *a, const struct dispatch *b) {
    return a->streams_for_key == b->streams_for_key && a->request.route == b->request.route;
}

/* Limits the streams of one caller on one route. Keys of accounts and of links cannot be confused,
 * because a route serves only one of the two. */
bool streaming_admit(struct dispatch *d, struct err *e) {
    struct request *r = &d->request;
    const struct share *link = r->caller.viewer.link;
    d->streams_for_key = link ? link->key : r->caller.user.key;
    size_t count = 0;
    const struct dispatch *other = NULL;
    LIST_FOREACH (other, &r->api->streams, stream_link) count += is_alike(other, d);
    if (count >= STREAMS_PER_CALLER) {
        return fail(e, ERR_THROTTLED, "This %s has %d %s.", link ? "link" : "account",
                    STREAMS_PER_CALLER,
                    r->reply.download ? "zips or listings under way. Wait for one to end"
                                      : "event streams open. Close some");
    }
    LIST_INSERT_HEAD(&r->api->streams, d, stream_link);
    d->is_streaming = true;
    return true;
}

static void send_piece(struct dispatch *d) {
    struct request *r = &d->request;
    d->is_piece_sent = true;
    http_note_held(r->http, r->stream.capacity);
    http_stream_send(r->http, r->stream.bytes, r->stream.size);
}

void streaming_on_ready(struct http_exchange *x) {
    struct dispatch *d = CONTAINER_OF(request_of(x), struct dispatch, request);
    struct request *r = &d->request;
    if (!d->is_piece_sent) {
        send_piece(d); /* the one that opened the stream */
    } else if (r->reply.download && r->reply.download->is_complete) {
        http_stream_end(x);
    } else {
        r->stream.size = 0;
        d->waits_since_ms = clock_monotonic_ms();
        dispatch_start_db_step(d);
    }
}

static void break_off(struct request *r, const struct err *e) {
    if (e->code != ERR_NONE) {
        LOG(e->code == ERR_IO || e->code == ERR_CHECKSUM ? LOG_ERROR : LOG_INFO,
            "download broken off", LOG_TEXT("correlationId", r->cause.correlation_id),
            LOG_TEXT("error", e->text));
    }
    http_stream_break(r->http);
}

static bool run_write(struct db_step *step, struct db *db, struct err *e) {
    struct request *r = &CONTAINER_OF(step, struct dispatch, step)->request;
    r->db = db;
    bool ok = r->reply.download->write(r, e);
    r->db = NULL;
    return ok;
}

static void on_written(struct db_step *step) {
    struct dispatch *d = CONTAINER_OF(step, struct dispatch, step);
    if (step->err.code != ERR_NONE)
        LOG(LOG_ERROR, "cannot record what a download found", LOG_TEXT("error", step->err.text));
    d->request.reply.download->write = NULL;
    streaming_after_step(d, &d->err);
}

/* Runs the download's write step. The outcome of the piece's own steps waits in d->err. */
static void start_write(struct dispatch *d, struct err outcome) {
    struct request *r = &d->request;
    d->err = outcome;
    d->step = (struct db_step){
        .run = run_write, .done = on_written, .arena = r->arena, .cause = &r->cause};
    store_write(r->library->store, &d->step);
}

/* When the server stops, an event stream ends at once, but a download gets the same time to finish
 * as any other answer. */
void streaming_after_step(struct dispatch *d, const struct err *e) {
    struct request *r = &d->request;
    if (r->reply.download && r->reply.download->write) {
        start_write(d, *e);
        return;
    }
    bool has_failed = e->code != ERR_NONE || d->abort.code != ERR_NONE;
    waiting_forget_step(d);
    if (r->reply.download && has_failed) {
        break_off(r, e);
    } else if (!r->reply.download && (has_failed || r->api->is_stopping)) {
        http_stream_end(r->http);
    } else {
        send_piece(d);
    }
}

void streaming_release(struct dispatch *d) {
    if (d->is_streaming) LIST_REMOVE(d, stream_link);
    buffer_release(&d->request.stream);
}
