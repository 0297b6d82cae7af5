/* Finds the end of a request's head (its first line and its headers), validates it and parses
 * it. */
#pragma once

#include "http/body.h"
#include "http/exchange.h"

struct head_scan {
    struct lines lines;
    size_t size; /* checked so far */
    bool has_request_line;
};

enum head_state { HEAD_PARTIAL, HEAD_COMPLETE, HEAD_REFUSED };

/* Call it whenever more has arrived, with all the input from the request's first byte on. After
 * HEAD_COMPLETE, scan->size is the size of the head. */
enum head_state head_scan(struct head_scan *scan, struct span input, size_t max_bytes,
                          struct err *e);

/* What the head says about how the client wants to be answered. */
struct head_options {
    bool keep_alive;
    bool expects_continue;
    bool takes_chunks;
};

/* Fills in the request's fields in `x` from a complete head, and opens the body. After a failure,
 * some of the fields may be set. */
MUST_USE bool head_parse(struct span raw, struct http_exchange *x, struct body *body,
                         struct head_options *options, struct err *e);
