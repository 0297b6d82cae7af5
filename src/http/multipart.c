/* Content runs up to a delimiter line: CRLF "--" boundary ["--"] padding CRLF. memmem finds where
 * one may begin; from there bytes are held back one by one until they either complete the line or
 * prove to be content after all. So no decision depends on where the input was split. */
#include "http/multipart.h"

#include <ctype.h>
#include <string.h>

#include "http/fields.h"
#include "http/part_head.h"

#define BOUNDARY_MAX_BYTES 200
#define DELIMITER_LINE_MAX_BYTES 400
#define PART_HEAD_MAX_BYTES (16 * KIB)
#define OUTSIDE_MAX_BYTES (64 * KIB)
#define PARTS_MAX 1000

enum place { IN_PREAMBLE, IN_HEAD, IN_CONTENT, IN_EPILOGUE };

struct multipart {
    struct multipart_callbacks callbacks;
    struct span delimiter; /* CRLF "--" boundary */
    enum place place;
    int part_count;
    size_t outside_bytes; /* of preamble and epilogue */

    char held[DELIMITER_LINE_MAX_BYTES]; /* may yet become a delimiter line */
    size_t held_size;
    size_t implied_size; /* the CRLF that start_content put into `held`, which is not content */

    char head[PART_HEAD_MAX_BYTES];
    size_t head_size;
};

/* A delimiter may stand at the very start, with no CRLF of its own before it. */
static void start_content(struct multipart *m, enum place place) {
    m->place = place;
    m->held[0] = '\r';
    m->held[1] = '\n';
    m->held_size = m->implied_size = 2;
}

static bool is_boundary(const char *text) {
    size_t size = 0;
    while (text && isprint((unsigned char)text[size])) size++;
    return size > 0 && size <= BOUNDARY_MAX_BYTES && text[size] == '\0';
}

struct multipart *multipart_open(struct arena *a, const char *content_type,
                                 const struct multipart_callbacks *callbacks, struct err *e) {
    if (!http_is_media_type(content_type, "multipart/form-data")) {
        err_set(e, ERR_MEDIA_TYPE, "Send the form as multipart/form-data.");
        return NULL;
    }
    const char *boundary = part_parameter(a, content_type, "boundary");
    if (!is_boundary(boundary)) {
        err_set(e, ERR_INVALID,
                "The Content-Type needs a boundary of 1 to %d ASCII characters. "
                "Let the client set that header itself.",
                BOUNDARY_MAX_BYTES);
        return NULL;
    }

    struct multipart *m = ARENA_NEW(a, struct multipart);
    m->callbacks = *callbacks;
    m->delimiter = span_of(arena_printf(a, "\r\n--%s", boundary));
    start_content(m, IN_PREAMBLE);
    return m;
}

static bool deliver(struct multipart *m, struct span content, struct err *e) {
    if (content.size == 0) return true;
    if (m->place == IN_CONTENT)
        return m->callbacks.on_data(m->callbacks.context, content.bytes, content.size, e);
    m->outside_bytes += content.size;
    return m->outside_bytes <= OUTSIDE_MAX_BYTES ||
           fail(e, ERR_INVALID,
                "Over %lld KiB of the form lie outside its parts. Check the boundary.",
                OUTSIDE_MAX_BYTES / KIB);
}

/* Delivers the content before the first place where a delimiter could begin, and holds its CR. */
static bool search(struct multipart *m, struct span *rest, struct err *e) {
    const char *start = memmem(rest->bytes, rest->size, m->delimiter.bytes, m->delimiter.size);
    if (!start) {
        size_t tail_size = SMALLER(rest->size, m->delimiter.size - 1);
        start = memrchr(rest->bytes + rest->size - tail_size, '\r', tail_size);
    }
    struct span content = span_take(rest, start ? (size_t)(start - rest->bytes) : rest->size);
    if (start) m->held[m->held_size++] = span_take(rest, 1).bytes[0];
    return deliver(m, content, e);
}

static bool continues_delimiter(const struct multipart *m, char c) {
    if (m->held_size < m->delimiter.size) return c == m->delimiter.bytes[m->held_size];

    size_t past_boundary = m->held_size - m->delimiter.size;
    char previous = m->held[m->held_size - 1];
    if (previous == '\r') return c == '\n';
    if (past_boundary == 1 && previous == '-') return c == '-';
    return c == '\r' || c == ' ' || c == '\t' || (past_boundary == 0 && c == '-');
}

static bool holds_last_delimiter(const struct multipart *m) {
    return m->held_size >= m->delimiter.size + 2 && m->held[m->delimiter.size] == '-';
}

static bool match(struct multipart *m, struct span *rest, struct err *e) {
    char c = rest->bytes[0];
    if (!continues_delimiter(m, c)) {
        struct span content = {m->held + m->implied_size, m->held_size - m->implied_size};
        m->held_size = m->implied_size = 0;
        return deliver(m, content, e);
    }
    if (m->held_size == sizeof m->held)
        return fail(e, ERR_INVALID, "A boundary line of the form is over %d bytes long.",
                    DELIMITER_LINE_MAX_BYTES);

    span_take(rest, 1);
    m->held[m->held_size++] = c;
    if (c == '\n' && m->held_size > m->delimiter.size) {
        m->place = holds_last_delimiter(m) ? IN_EPILOGUE : IN_HEAD;
        m->held_size = m->head_size = 0;
    }
    return true;
}

static bool start_part(struct multipart *m, struct err *e) {
    if (++m->part_count > PARTS_MAX)
        return fail(e, ERR_TOO_LARGE, "The form has more than %d parts.", PARTS_MAX);
    start_content(m, IN_CONTENT);

    struct arena scratch = {0};
    struct multipart_part part;
    bool ok = part_head_parse(&scratch, (struct span){m->head, m->head_size - 2}, &part, e) &&
              m->callbacks.on_part(m->callbacks.context, &part, e);
    arena_release(&scratch);
    return ok;
}

static bool read_head(struct multipart *m, struct span *rest, struct err *e) {
    if (m->head_size == sizeof m->head)
        return fail(e, ERR_TOO_LARGE, "The headers of a form part are over %lld KiB long.",
                    PART_HEAD_MAX_BYTES / KIB);
    m->head[m->head_size++] = span_take(rest, 1).bytes[0];

    size_t end_size = SMALLER(m->head_size, 4);
    struct span end = {m->head + m->head_size - end_size, end_size};
    if (!span_is(end, "\r\n") && !span_is(end, "\r\n\r\n")) return true;
    return start_part(m, e);
}

static bool step(struct multipart *m, struct span *rest, struct err *e) {
    if (m->place == IN_HEAD) return read_head(m, rest, e);
    if (m->place == IN_EPILOGUE) return deliver(m, span_take(rest, rest->size), e);
    return m->held_size > 0 ? match(m, rest, e) : search(m, rest, e);
}

bool multipart_feed(struct multipart *m, const char *bytes, size_t size, struct err *e) {
    for (struct span rest = {bytes, size}; rest.size > 0;)
        if (!step(m, &rest, e)) return false;
    return true;
}

bool multipart_finish(struct multipart *m, struct err *e) {
    if (m->place == IN_EPILOGUE || holds_last_delimiter(m)) return true;
    if (m->place == IN_PREAMBLE)
        return fail(e, ERR_INVALID, "The body lacks the boundary that its Content-Type names.");
    return fail(e, ERR_INVALID, "The form ends before its closing boundary. Send it again.");
}
