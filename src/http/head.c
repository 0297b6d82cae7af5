/* A head must satisfy both llhttp and the rules here, which cover what llhttp leaves to servers. */
#include "http/head.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define TLS_HANDSHAKE 0x16
#define BODY_MAX_TIB 1024LL /* far above any file, and far below where sums overflow */

struct head {
    char *method, *target, *version;
    struct http_field *fields;
    size_t field_count;
};

static bool check_request_line(struct span line, struct err *e) {
    struct span method = span_take(&line, span_token_size(line));
    bool has_method = method.size > 0 && span_is(span_take(&line, 1), " ");
    struct span target = span_until(&line, ' ');
    if (!has_method || target.size == 0 || !span_is(span_take(&line, 5), "HTTP/"))
        return fail(e, ERR_INVALID,
                    "The request's first line must read like \"GET /path HTTP/1.1\", "
                    "with any space in the path written as %%20.");
    return span_is(line, "1.1") || span_is(line, "1.0") ||
           fail(e, ERR_HTTP_VERSION, "This server speaks only HTTP/1.1 and HTTP/1.0.");
}

static bool scan_byte(struct head_scan *scan, struct span input, size_t max_bytes, struct err *e) {
    char next = input.bytes[scan->size++];
    if (scan->size == 1 && next == TLS_HANDSHAKE)
        return fail(e, ERR_INVALID,
                    "This port speaks plain HTTP. Use http:// instead of https://.");
    if (scan->size > max_bytes)
        return fail(e, ERR_HEAD_TOO_LARGE,
                    "The request's address and headers are over %zu bytes long. "
                    "Shorten the address, or clear this site's cookies.",
                    max_bytes);
    if (!lines_check(&scan->lines, next, e)) return false;
    if (next != '\n' || scan->has_request_line) return true;

    scan->has_request_line = true;
    return check_request_line((struct span){input.bytes, scan->size - 2}, e);
}

enum head_state head_scan(struct head_scan *scan, struct span input, size_t max_bytes,
                          struct err *e) {
    while (scan->size < input.size) {
        if (!scan_byte(scan, input, max_bytes, e)) return HEAD_REFUSED;
        if (lines_ended_blank(&scan->lines)) return HEAD_COMPLETE;
        struct span rest = {input.bytes + scan->size, SMALLER(input.size, max_bytes) - scan->size};
        scan->size += lines_skip(&scan->lines, rest);
    }
    return HEAD_PARTIAL;
}

/* curl sends a query as it was typed, but llhttp takes only ASCII, so the copy is escaped. */
static char *copy_head(struct arena *a, struct span raw) {
    const char *line_end = memchr(raw.bytes, '\r', raw.size);
    struct span line = span_take(&raw, (size_t)(line_end - raw.bytes));
    char *copy = arena_new(a, 3 * line.size + raw.size + 1);
    char *end = copy;
    for (size_t i = 0; i < line.size; i++) {
        if (isascii(line.bytes[i]))
            *end++ = line.bytes[i];
        else
            end += sprintf(end, "%%%02X", (unsigned char)line.bytes[i]);
    }
    memcpy(end, raw.bytes, raw.size);
    return copy;
}

/* head_scan has checked that every line ends in CRLF. */
static char *cut_line(char **rest) {
    char *line = *rest;
    char *end = line + strcspn(line, "\r");
    *end = '\0';
    *rest = end + 2;
    return line;
}

static char *cut_at(char *text, char separator) {
    char *after = strchrnul(text, separator);
    if (*after) *after++ = '\0';
    return after;
}

static struct head split_head(struct arena *a, char *text) {
    struct head head = {.method = cut_line(&text)};
    head.target = cut_at(head.method, ' ');
    head.version = cut_at(head.target, ' ');

    size_t line_count = 0;
    for (const char *end = text; (end = strchr(end, '\n')); end++) line_count++;
    head.fields = ARENA_ARRAY(a, struct http_field, line_count);

    for (char *line; *(line = cut_line(&text));) {
        char *value = cut_at(line, ':');
        value += strspn(value, " \t");
        value[span_trim(span_of(value)).size] = '\0';
        head.fields[head.field_count++] = (struct http_field){line, value};
    }
    return head;
}

static bool check_names(const struct head *head, struct err *e) {
    for (size_t i = 0; i < head->field_count; i++) {
        struct span name = span_of(head->fields[i].name);
        if (name.size == 0 || span_token_size(name) != name.size)
            return fail(e, ERR_INVALID, "A header is malformed. Write each as \"Name: value\".");
    }
    return true;
}

/* *found is NULL if the header is absent. */
static bool find_single(const struct head *head, const char *name, struct http_field **found,
                        struct err *e) {
    *found = NULL;
    for (size_t i = 0; i < head->field_count; i++) {
        if (!text_equal_any_case(head->fields[i].name, name)) continue;
        if (*found) return fail(e, ERR_INVALID, "The request has more than one %s header.", name);
        *found = &head->fields[i];
    }
    return true;
}

static bool is_http_1_0(const struct head *head) {
    return text_equal(head->version, "HTTP/1.0");
}

static bool check_host(const char *host, struct err *e) {
    const char *end = host;
    while (*end && (isalnum((unsigned char)*end) || strchr("-._~%:[]", *end))) end++;
    return (end > host && !*end) ||
           fail(e, ERR_INVALID,
                "The request's host must be a name or an address, and maybe a port.");
}

/* In the absolute form, "http://host/path", the target's host overrides the Host header. */
static bool read_target(const struct head *head, struct http_exchange *x, struct err *e) {
    struct http_field *host;
    if (!find_single(head, "Host", &host, e) || (host && !check_host(host->value, e))) return false;
    if (!host && !is_http_1_0(head))
        return fail(e, ERR_INVALID, "An HTTP/1.1 request needs a Host header.");
    if (text_equal(head->method, "CONNECT"))
        return fail(e, ERR_NOT_IMPLEMENTED, "This server is no proxy.");

    char *path = head->target;
    if (strchr(path, '#'))
        return fail(e, ERR_INVALID, "The request's address holds a #. Write it as %%23.");
    const char *query = cut_at(path, '?');

    if (strncasecmp(path, "http://", 7) == 0 || strncasecmp(path, "https://", 8) == 0) {
        char *authority = path + strcspn(path, "/") + 2;
        path = strchrnul(authority, '/');
        const char *name = arena_copy(&x->arena, authority, (size_t)(path - authority));
        if (!check_host(name, e)) return false;
        if (host) host->value = name;
    } else if (*path != '/' && !(text_equal(path, "*") && text_equal(head->method, "OPTIONS"))) {
        return fail(e, ERR_INVALID, "The request's path must start with a slash.");
    }
    x->path = *path == '/' ? path : "/";
    x->query = query;
    return true;
}

static bool check_coding(const struct head *head, const char *coding, struct err *e) {
    if (is_http_1_0(head))
        return fail(e, ERR_INVALID, "HTTP/1.0 has no Transfer-Encoding. Send a Content-Length.");
    if (!*coding) return fail(e, ERR_INVALID, "The request's Transfer-Encoding is empty.");
    return text_equal_any_case(coding, "chunked") ||
           fail(e, ERR_NOT_IMPLEMENTED, "The only Transfer-Encoding supported is \"chunked\".");
}

static bool read_length(const struct head *head, int64_t *body_bytes, struct err *e) {
    struct http_field *length, *coding;
    if (!find_single(head, "Content-Length", &length, e) ||
        !find_single(head, "Transfer-Encoding", &coding, e))
        return false;
    if (length && coding)
        return fail(e, ERR_INVALID, "Send a Content-Length or a Transfer-Encoding, not both.");
    if (coding && !check_coding(head, coding->value, e)) return false;

    int64_t count = coding ? HTTP_LENGTH_UNKNOWN : 0;
    if (length && !text_to_count(length->value, &count))
        return fail(e, ERR_INVALID, "The request's Content-Length is no number of bytes.");
    if (count > BODY_MAX_TIB * 1024 * GIB)
        return fail(e, ERR_TOO_LARGE, "The request's Content-Length is over %lld TiB.",
                    BODY_MAX_TIB);
    *body_bytes = count;
    return true;
}

static bool read_expectation(const struct head *head, bool *expects_continue, struct err *e) {
    struct http_field *expect;
    if (!find_single(head, "Expect", &expect, e)) return false;
    if (!expect || !*expect->value) return true;
    *expects_continue = !is_http_1_0(head);
    return text_equal_any_case(expect->value, "100-continue") ||
           fail(e, ERR_EXPECTATION, "The only Expect supported is \"100-continue\".");
}

bool head_parse(struct span raw, struct http_exchange *x, struct body *body,
                struct head_options *options, struct err *e) {
    char *text = copy_head(&x->arena, raw);
    /* llhttp runs first, because split_head cuts up the text. Its verdict is used last, because the
     * checks here give more helpful messages. */
    bool satisfies_llhttp = body_open(body, span_of(text), e);

    struct head head = split_head(&x->arena, text);
    x->method = head.method;
    x->headers = head.fields;
    x->header_count = head.field_count;
    if (!check_names(&head, e) || !read_target(&head, x, e) ||
        !read_length(&head, &x->body_bytes, e) ||
        !read_expectation(&head, &options->expects_continue, e) || !satisfies_llhttp)
        return false;

    body->left_bytes = x->body_bytes;
    options->takes_chunks = body->parser.http_minor > 0;
    options->keep_alive = llhttp_should_keep_alive(&body->parser);
    return true;
}
