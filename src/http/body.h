/* Decodes a request's body, whether it has a Content-Length or comes in chunks, a piece at a time
 * and without copying. */
#pragma once

#include <llhttp.h>
#include <stdint.h>

#include "http/lines.h"
#include "http/span.h"

struct body {
    int64_t left_bytes; /* 0 at the end; until then HTTP_LENGTH_UNKNOWN if it is chunked */
    llhttp_t parser;
    struct span piece;
    struct lines lines;
    size_t framing_bytes; /* since the last piece */
};

/* Runs llhttp over the whole head, which validates it and leaves the parser ready for the chunks.
 * The caller then sets left_bytes. `body` must not move afterwards. */
MUST_USE bool body_open(struct body *body, struct span head, struct err *e);

/* Consumes the start of `input`, which must not be empty, and points `piece` at the body bytes in
 * what it consumed. There may be none. */
MUST_USE bool body_next(struct body *body, struct span *input, size_t framing_max_bytes,
                        struct span *piece, struct err *e);
