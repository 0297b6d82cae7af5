/* POSTs JSON, on the loop, and turns the status of the answer into an outcome. */
#pragma once

#include "publish/multi.h"
#include "publish/sending.h"
#include "publish/url.h"

/* Strings live until the sending ends. */
struct post {
    const char *address;
    struct url url;         /* for its host and its login */
    const char *headers[5]; /* "Name: value", from post_header; NULL is skipped */
    const char *json;
};

/* Printable ASCII alone, with a question mark for any other character, and at most 2,000 of them.
 * NULL without a value. */
const char *post_header(struct arena *a, const char *name, const char *value);

struct multi *post_open_multi(uv_loop_t *loop);
void post_send(struct multi *multi, struct sending *sending, const struct post *post);
