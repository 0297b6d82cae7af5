/* Every llhttp callback pauses the parser, so no handler ever runs inside it. Each request has a
 * parser of its own that is never resumed past its end, so an Upgrade header has no effect. */
#include "http/body.h"

#include "http/exchange.h"

static int on_headers_complete(UNUSED llhttp_t *parser) {
    return HPE_PAUSED;
}

static int on_body(llhttp_t *parser, const char *bytes, size_t size) {
    struct body *body = parser->data;
    body->piece = (struct span){bytes, size};
    return HPE_PAUSED;
}

static int on_message_complete(llhttp_t *parser) {
    struct body *body = parser->data;
    body->left_bytes = 0;
    return HPE_PAUSED;
}

static const llhttp_settings_t settings = {
    .on_headers_complete = on_headers_complete,
    .on_body = on_body,
    .on_message_complete = on_message_complete,
};

bool body_open(struct body *body, struct span head, struct err *e) {
    llhttp_init(&body->parser, HTTP_REQUEST, &settings);
    body->parser.data = body;

    llhttp_errno_t result = llhttp_execute(&body->parser, head.bytes, head.size);
    if (result == HPE_PAUSED) return true;
    if (result == HPE_INVALID_METHOD || result == HPE_INVALID_CONSTANT)
        return fail(e, ERR_NOT_IMPLEMENTED, "This server does not know the request's method.");
    return fail(e, ERR_INVALID, "The request's head is malformed: %s.",
                result == HPE_OK ? "it has no end" : llhttp_get_error_reason(&body->parser));
}

/* Chunk sizes, their extensions and the trailers: all that lies between two pieces. */
static bool check_framing(struct body *body, struct span framing, size_t max_bytes, struct err *e) {
    body->framing_bytes += framing.size;
    if (body->framing_bytes > max_bytes)
        return fail(e, ERR_HEAD_TOO_LARGE,
                    "The body's trailers or chunk extensions are over %zu bytes long.", max_bytes);
    for (size_t i = 0; i < framing.size; i++)
        if (!lines_check(&body->lines, framing.bytes[i], e)) return false;
    return true;
}

static bool next_of_chunks(struct body *body, struct span *input, size_t framing_max_bytes,
                           struct err *e) {
    llhttp_resume(&body->parser);
    llhttp_errno_t result = llhttp_execute(&body->parser, input->bytes, input->size);
    if (result != HPE_OK && result != HPE_PAUSED)
        return fail(e, ERR_INVALID, "The chunked body is malformed: %s.",
                    llhttp_get_error_reason(&body->parser));

    size_t used = input->size;
    if (result == HPE_PAUSED) used = (size_t)(llhttp_get_error_pos(&body->parser) - input->bytes);
    struct span framing = span_take(input, used);
    framing.size -= body->piece.size;
    if (!check_framing(body, framing, framing_max_bytes, e)) return false;
    if (body->piece.size > 0) body->framing_bytes = 0;
    return true;
}

bool body_next(struct body *body, struct span *input, size_t framing_max_bytes, struct span *piece,
               struct err *e) {
    body->piece = (struct span){0};
    if (body->left_bytes != HTTP_LENGTH_UNKNOWN) {
        body->piece = span_take(input, (size_t)SMALLER(body->left_bytes, (int64_t)input->size));
        body->left_bytes -= (int64_t)body->piece.size;
    } else if (!next_of_chunks(body, input, framing_max_bytes, e)) {
        return false;
    }
    *piece = body->piece;
    return true;
}
