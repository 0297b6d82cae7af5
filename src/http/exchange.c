/* Calls the handler for one exchange: on_request, then the body's callbacks as fast as the handler
 * wants them, perhaps on_abort, and on_finish once the answer has been sent. */
#include <stdlib.h>

#include "base/text.h"
#include "http/internal.h"

/* An unwanted body up to this size is read and dropped, which costs less than a new connection. */
#define DRAIN_MAX_BYTES (256 * KIB)

void exchange_start(struct connection *c, struct span head, const struct err *refusal) {
    struct exchange *ex = HEAP_NEW(struct exchange);
    struct http_exchange *x = &ex->x;
    c->exchange = ex;
    ex->connection = c;
    x->method = x->path = x->query = "";
    x->peer = c->peer.address;
    x->is_local = c->peer.is_local;

    if (refusal)
        x->refusal = *refusal;
    else if (!head_parse(head, x, &ex->body, &ex->options, &x->refusal))
        x->body_bytes = 0;
    ex->arena_bytes = x->arena.size_bytes;
    c->server->handler.on_request(x, c->server->handler.context);
}

const char *http_header(const struct http_exchange *x, const char *name) {
    for (size_t i = 0; i < x->header_count; i++)
        if (text_equal_any_case(x->headers[i].name, name)) return x->headers[i].value;
    return NULL;
}

void http_read_body(struct http_exchange *x, const struct http_body_reader *reader) {
    struct exchange *ex = exchange_of(x);
    ex->reader = *reader;
    ex->wants_body = true;
    server_wake(ex->connection);
}

void http_pause_body(struct http_exchange *x) {
    exchange_of(x)->is_paused = true;
    server_wake(exchange_of(x)->connection);
}

void http_resume_body(struct http_exchange *x) {
    exchange_of(x)->is_paused = false;
    server_wake(exchange_of(x)->connection);
}

bool exchange_is_receiving(const struct exchange *ex) {
    return ex->wants_body && !ex->is_paused && !ex->is_end_reported && !ex->aborted_with &&
           !ex->answer.is_given;
}

static void report_abort(struct exchange *ex, const struct err *why) {
    ex->aborted_with = why->code;
    ex->connection->server->handler.on_abort(&ex->x, why);
}

static bool step_body(struct exchange *ex) {
    struct connection *c = ex->connection;
    if (ex->body.left_bytes == 0) {
        ex->is_end_reported = true;
        ex->reader.on_end(&ex->x);
        return true;
    }
    if (ex->options.expects_continue) {
        ex->options.expects_continue = false;
        answer_send_continue(ex);
        return true;
    }
    if (c->input.unread.size == 0) return false;

    struct span piece;
    struct err e;
    if (!body_next(&ex->body, &c->input.unread, c->server->limits.head_bytes, &piece, &e)) {
        ex->body.left_bytes = HTTP_LENGTH_UNKNOWN; /* even if llhttp saw an end */
        report_abort(ex, &e);
    } else if (piece.size > 0) {
        timeout_note_received(c, piece.size);
        ex->reader.on_data(&ex->x, piece.bytes, piece.size);
    }
    return true;
}

/* Whatever a client sent before it left goes to the handler before on_abort does. */
static bool has_more_to_report(const struct exchange *ex) {
    if (ex->body.left_bytes != 0) return ex->connection->input.unread.size > 0;
    return ex->wants_body && !ex->is_end_reported;
}

static bool check_worth_waiting(const struct exchange *ex, struct err *e) {
    const struct connection *c = ex->connection;
    const struct http_limits *limits = &c->server->limits;
    if (c->server->state == SERVER_PAST_GRACE)
        return fail(e, ERR_BUSY, "The server is stopping. Try again in a moment.");
    if (c->timeout.has_expired)
        return fail(e, ERR_TIMEOUT, "The request's body stalled: under %s arrived in %g s.",
                    text_of_size(limits->progress_bytes).text,
                    (double)limits->progress_ms / SECOND_MS);
    if ((c->has_input_ended || c->is_dropped) && !has_more_to_report(ex))
        return fail(e, ERR_INVALID, "The client closed the connection before %s.",
                    ex->body.left_bytes != 0 ? "the end of the request's body" : "the answer");
    return true;
}

bool exchange_step(struct exchange *ex) {
    bool awaits_stream = ex->answer.on_ready && ex->answer.is_fetching;
    if (ex->answer.is_given && !awaits_stream) return answer_step(ex);
    if (ex->aborted_with) return false;
    if (exchange_is_receiving(ex) && step_body(ex)) return true;

    struct err why;
    if (check_worth_waiting(ex, &why)) return false;
    report_abort(ex, &why);
    return true;
}

/* Closing a socket with input unread resets it, and a browser reads no answer until it has sent its
 * whole body. So whenever the client may still be sending, the connection lingers. */
static enum next_action choose_next_action(const struct exchange *ex) {
    const struct connection *c = ex->connection;
    int64_t left_bytes = ex->body.left_bytes;
    bool has_sent_more = c->input.unread.size > 0;

    if (ex->x.refusal.code == ERR_TIMEOUT || ex->aborted_with == ERR_TIMEOUT) return THEN_CLOSE;
    if (ex->x.refusal.code != ERR_NONE) return THEN_LINGER;
    if (left_bytes != 0 && ex->options.expects_continue)
        return has_sent_more ? THEN_LINGER : THEN_CLOSE;

    bool can_drain =
        !ex->aborted_with && left_bytes != HTTP_LENGTH_UNKNOWN && left_bytes <= DRAIN_MAX_BYTES;
    if (ex->options.keep_alive && c->server->state == SERVER_OPEN && (left_bytes == 0 || can_drain))
        return THEN_KEEP_ALIVE;
    return left_bytes != 0 || has_sent_more ? THEN_LINGER : THEN_CLOSE;
}

enum next_action exchange_abandon_body(struct exchange *ex) {
    enum next_action next_action = choose_next_action(ex);
    ex->connection->unwanted_bytes =
        next_action == THEN_KEEP_ALIVE ? ex->body.left_bytes : INT64_MAX;
    return next_action;
}

bool exchange_is_over(const struct exchange *ex) {
    const struct answer *answer = &ex->answer;
    return answer->is_given && !answer->is_writing && !answer->is_fetching &&
           (!answer->source || ex->connection->is_dropped);
}

void exchange_finish(struct exchange *ex) {
    struct connection *c = ex->connection;
    c->server->handler.on_finish(&ex->x);
    c->exchange = NULL;
    buffer_release(&ex->answer.fields);
    buffer_release(&ex->answer.head);
    file_source_free(ex->answer.file);
    arena_release(&ex->x.arena);
    free(ex);
}
