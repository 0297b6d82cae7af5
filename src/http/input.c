#include "http/input.h"

#include <string.h>

static void append_to_kept(struct input *in, struct span more) {
    buffer_add(&in->kept, more.bytes, more.size);
    in->unread = (struct span){in->kept.bytes, in->kept.size};
}

void input_borrow(struct input *in, struct span fresh) {
    if (in->unread.size == 0) {
        buffer_release(&in->kept);
        in->unread = fresh;
        return;
    }
    memmove(in->kept.bytes, in->unread.bytes, in->unread.size);
    in->kept.size = in->unread.size;
    append_to_kept(in, fresh);
}

void input_keep(struct input *in) {
    if (in->unread.size == 0) {
        buffer_release(&in->kept);
        in->unread = span_of("");
    } else if (!in->kept.bytes) {
        append_to_kept(in, in->unread);
    }
}
