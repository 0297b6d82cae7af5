/* Our own check of the raw lines of a request. Some versions of llhttp let bare line ends and
 * folded lines pass, and a proxy in front of us might read those differently. */
#pragma once

#include "base/err.h"
#include "http/span.h"

struct lines {
    char previous; /* zero at the start */
    bool is_blank; /* the current line has nothing but its CRLF so far */
};

MUST_USE bool lines_check(struct lines *lines, char next, struct err *e);
bool lines_ended_blank(const struct lines *lines); /* The last byte closed an empty line. */

size_t lines_plain_size(struct span text); /* Up to the first control character but a tab. */

/* How much of the text goes on with the current line, and needs no further check. */
size_t lines_skip(const struct lines *lines, struct span text);
