/* What a connection has received and not yet used. All connections read into one buffer and are
 * served from there; only what is left over is copied, so an idle connection holds nothing. */
#pragma once

#include "base/buffer.h"
#include "http/span.h"

struct input {
    struct span unread; /* take from its start */
    struct buffer kept; /* holds `unread`, unless that is borrowed */
};

void input_borrow(struct input *in, struct span fresh); /* Appends; `fresh` lives until keep. */
void input_keep(struct input *in);
