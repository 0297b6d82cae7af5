#include "api/core/json_body.h"

#include <string.h>

#include "http/fields.h"

/* Parsed, a body can take eighty times its size, and is kept while a login waits its turn. */
#define STRANGER_MAX_BYTES (8 * KIB)

bool json_body_check_size(const struct request *r, int64_t size_bytes, struct err *e) {
    int64_t max_bytes = r->route->access == ANYONE ? STRANGER_MAX_BYTES : JSON_BODY_MAX_BYTES;
    return size_bytes <= max_bytes ||
           fail(e, ERR_TOO_LARGE, "This body may have at most %s.", text_of_size(max_bytes).text);
}

static const char *explain(const json_error_t *error) {
    switch (json_error_code(error)) {
    case json_error_invalid_utf8:
        return "it is not UTF-8";
    case json_error_premature_end_of_input:
        return "it ends too early";
    case json_error_end_of_input_expected:
        return "more follows its end";
    case json_error_duplicate_key:
        return "a name appears twice";
    case json_error_stack_overflow:
        return "it is nested too deeply";
    case json_error_numeric_overflow:
        return "a number is too large";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "it holds a NUL character";
    default:
        /* jansson's own text would quote the body, which may hold a password. */
        return "check its quotes, commas and brackets";
    }
}

bool json_body_parse(struct request *r, const char *bytes, size_t size, struct err *e) {
    if (size == 0) {
        r->body = json_object();
        return true;
    }

    /* A form on another site cannot send this type: a second guard behind the origin check. */
    if (r->caller.credential == BY_SESSION && r->route->access != ANYONE &&
        !http_is_media_type(http_header(r->http, "Content-Type"), "application/json")) {
        return fail(e, ERR_MEDIA_TYPE, "Send the body with \"Content-Type: application/json\".");
    }
    if (size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        bytes += 3;
        size -= 3;
    }

    json_error_t error;
    r->body = json_loadb(bytes, size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!r->body) {
        return fail(e, ERR_INVALID, "The body is not JSON at line %d, column %d: %s.", error.line,
                    error.column, explain(&error));
    }
    return json_is_object(r->body) || fail(e, ERR_INVALID, "The body must be a JSON object.");
}
