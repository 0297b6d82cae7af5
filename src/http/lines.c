#include "http/lines.h"

static bool is_plain(char c) {
    return ((unsigned char)c >= ' ' && c != '\x7f') || c == '\t';
}

size_t lines_plain_size(struct span text) {
    size_t size = 0;
    while (size < text.size && is_plain(text.bytes[size])) size++;
    return size;
}

bool lines_check(struct lines *lines, char next, struct err *e) {
    if ((lines->previous == '\r') != (next == '\n'))
        return fail(e, ERR_INVALID, "The request has a bare CR or LF. End each line with CRLF.");
    if (lines->previous == '\n' && (next == ' ' || next == '\t'))
        return fail(e, ERR_INVALID, "The request has a folded line. Keep each header on one line.");
    if (!is_plain(next) && next != '\r' && next != '\n')
        return fail(e, ERR_INVALID, "The request has a control character where text belongs.");

    if (next != '\n') lines->is_blank = lines->previous == '\n' && next == '\r';
    lines->previous = next;
    return true;
}

size_t lines_skip(const struct lines *lines, struct span text) {
    return is_plain(lines->previous) ? lines_plain_size(text) : 0;
}

bool lines_ended_blank(const struct lines *lines) {
    return lines->previous == '\n' && lines->is_blank;
}
