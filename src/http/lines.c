#include "http/lines.h"

#include <ctype.h>

bool lines_check(struct lines *lines, char next, struct err *e) {
    if ((lines->previous == '\r') != (next == '\n'))
        return fail(e, ERR_INVALID, "The request has a bare CR or LF. End each line with CRLF.");
    if (lines->previous == '\n' && (next == ' ' || next == '\t'))
        return fail(e, ERR_INVALID, "The request has a folded line. Keep each header on one line.");
    if (iscntrl((unsigned char)next) && next != '\r' && next != '\n' && next != '\t')
        return fail(e, ERR_INVALID, "The request has a control character where text belongs.");

    if (next != '\n') lines->is_blank = lines->previous == '\n' && next == '\r';
    lines->previous = next;
    return true;
}

bool lines_ended_blank(const struct lines *lines) {
    return lines->previous == '\n' && lines->is_blank;
}
