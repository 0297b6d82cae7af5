/* POSTs JSON from the event loop, and turns the status of the answer into a delivery outcome. */
#pragma once

#include "publish/multi.h"
#include "publish/sending.h"
#include "publish/url.h"

/* One request. Its strings must stay valid until the sending ends. */
struct post {
    const char *address;
    struct url url;         /* for its host and its login */
    const char *headers[5]; /* "Name: value", from post_header; NULL is skipped */
    const char *json;
};

/* Formats a header. The value is cut to 2,000 bytes, and each character that is not printable ASCII
 * becomes a question mark. Returns NULL if `value` is NULL. */
const char *post_header(struct arena *a, const char *name, const char *value);

struct multi *post_open_multi(uv_loop_t *loop);
void post_send(struct multi *multi, struct sending *sending, const struct post *post);
