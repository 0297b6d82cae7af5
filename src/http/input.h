/* The bytes that a connection has received and not yet used. All connections read into one shared
 * buffer and are parsed in place. Only what is left over is copied, so an idle connection holds no
 * buffer. */
#pragma once

#include "base/buffer.h"
#include "http/span.h"

struct input {
    struct span unread; /* take from its start */
    struct buffer kept; /* holds `unread`, unless that is still in the shared buffer */
};

/* input_borrow appends bytes that stay valid only until input_keep, which copies what is unread. */
void input_borrow(struct input *in, struct span fresh);
void input_keep(struct input *in);
