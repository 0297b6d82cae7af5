/* Checks the line ends and control characters of a raw request, a byte at a time. Some versions of
 * llhttp accept a bare CR or LF and folded lines. A proxy in front might read those differently,
 * which would allow request smuggling. */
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

/* How many bytes at the start of `text` continue the current line and need no lines_check. */
size_t lines_skip(const struct lines *lines, struct span text);
