/* Finds the end of a request's head, and decides whether it is a request that we take. */
#pragma once

#include "http/body.h"
#include "http/exchange.h"

struct head_scan {
    struct lines lines;
    size_t size; /* checked so far */
    bool has_request_line;
};

enum head_state { HEAD_PARTIAL, HEAD_COMPLETE, HEAD_REFUSED };

/* `input` starts at the request's first byte and is longer with each call. */
enum head_state head_scan(struct head_scan *scan, struct span input, size_t max_bytes,
                          struct err *e);

struct head_wishes {
    bool keep_alive;
    bool expects_continue;
    bool takes_chunks;
};

/* Fills in the request of `x` from a complete head, as far as it gets, and opens the body. */
MUST_USE bool head_parse(struct span raw, struct http_exchange *x, struct body *body,
                         struct head_wishes *wishes, struct err *e);
