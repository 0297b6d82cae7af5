/* Takes a request's body out of its framing, a piece at a time and without copying. */
#pragma once

#include <llhttp.h>
#include <stdint.h>

#include "http/lines.h"
#include "http/span.h"

struct body {
    int64_t left_bytes; /* 0 at the end; HTTP_LENGTH_UNKNOWN until then if it is chunked */
    llhttp_t parser;
    struct span piece;
    struct lines lines;
    size_t framing_bytes; /* since the last piece */
};

/* Has llhttp judge the whole head, which leaves it ready for the chunks. The caller then sets
 * left_bytes. `body` must not move afterwards. */
MUST_USE bool body_open(struct body *body, struct span head, struct err *e);

/* Uses up some of `input`, which must not be empty. The piece lies within it, and may be empty. */
MUST_USE bool body_next(struct body *body, struct span *input, size_t framing_max_bytes,
                        struct span *piece, struct err *e);
