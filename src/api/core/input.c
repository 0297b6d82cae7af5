#include "api/core/input.h"

#include <string.h>

#include "http/fields.h"

/* The limit on routes that need no credentials. A parsed body can take eighty times its size, and
 * stays in memory while a sign-in waits for the password thread. */
#define ANONYMOUS_MAX_BYTES (8 * KIB)
#define BODY_MAX_BYTES (256 * KIB)
#define SHOWN_NAME_MAX_BYTES 60

bool input_check_body_size(const struct request *r, int64_t size_bytes, struct err *e) {
    int64_t max_bytes = r->route->access == ANYONE ? ANONYMOUS_MAX_BYTES : BODY_MAX_BYTES;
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

static bool parse_body(struct request *r, const char *bytes, size_t size, struct err *e) {
    if (size == 0) {
        r->body = json_object();
        return true;
    }

    /* An HTML form on another site cannot send this type, so requiring it is a second guard against
     * cross-site requests, after client_check_origin. */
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

/* `names` is a row's list, with spaces between the names. Returns NULL if the list is empty. */
static const char *nearest_name(struct arena *a, const char *names, const char *name) {
    const char *nearest = NULL;
    char *rest = arena_text(a, names);
    for (const char *each; (each = strsep(&rest, " "));) {
        if (!nearest || text_distance(name, each) < text_distance(name, nearest)) nearest = each;
    }
    return nearest;
}

static bool is_listed(struct arena *a, const char *names, const char *name) {
    return text_equal(nearest_name(a, names, name), name);
}

static bool refuse_parameter(struct request *r, const char *name, struct err *e) {
    const char *shown = text_repair(r->arena, name, SHOWN_NAME_MAX_BYTES);
    const char *nearest = nearest_name(r->arena, r->route->query, name);
    if (is_listed(r->arena, r->route->fields, name))
        return fail(e, ERR_INVALID, "\"%s\" belongs in the JSON body, not in the address.", shown);
    if (!nearest)
        return fail(e, ERR_INVALID, "There is no parameter ?%s= here, nor any other.", shown);
    return fail(e, ERR_INVALID, "There is no parameter ?%s= here. The nearest is ?%s=.", shown,
                nearest);
}

static bool refuse_field(struct request *r, const char *fields, const char *name, struct err *e) {
    const char *shown = text_repair(r->arena, name, SHOWN_NAME_MAX_BYTES);
    const char *nearest = nearest_name(r->arena, fields, name);
    if (is_listed(r->arena, r->route->query, name))
        return fail(e, ERR_INVALID, "?%s= belongs in the address, not in the JSON body.", shown);
    if (!nearest)
        return fail(e, ERR_INVALID, "There is no field \"%s\" here, nor any other.", shown);
    return fail(e, ERR_INVALID, "There is no field \"%s\" here. The nearest is \"%s\".", shown,
                nearest);
}

bool input_check_query(struct request *r, struct err *e) {
    if (r->route->ignores_unknown_input) return true;
    char *rest = arena_text(r->arena, r->http->query);
    for (const char *pair; (pair = strsep(&rest, "&"));) {
        if (!*pair) continue;
        const char *name = http_decode(r->arena, pair, strcspn(pair, "="), true);
        if (!is_listed(r->arena, r->route->query, name)) return refuse_parameter(r, name, e);
    }
    return true;
}

bool input_check_fields(struct request *r, json_t *object, const char *fields, struct err *e) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value) {
        if (!is_listed(r->arena, fields, name)) return refuse_field(r, fields, name, e);
    }
    return true;
}

bool input_parse_json(struct request *r, struct err *e) {
    return parse_body(r, r->text.bytes, r->text.size, e) &&
           input_check_fields(r, r->body, r->route->fields, e);
}
