#include "api/core/params.h"

#include <string.h>

#include "http/fields.h"
#include "model/units.h"

#define PAGE_DEFAULT 100
#define REASON_MAX_BYTES 500
#define WAIT_MAX_S 300

const char *query_text(struct request *r, const char *name) {
    const char *text = http_query_value(r->arena, r->http->query, name);
    return text && *text ? text : NULL;
}

bool query_count(struct request *r, const char *name, int64_t *count, struct err *e) {
    const char *text = query_text(r, name);
    return !text || text_to_count(text, count) ||
           fail(e, ERR_INVALID, "?%s= must be a whole number, 0 or more.", name);
}

bool query_switch(struct request *r, const char *name, bool *on, struct err *e) {
    const char *text = query_text(r, name);
    return !text || units_parse_switch(text, on) ||
           fail(e, ERR_INVALID, "?%s= must be true or false.", name);
}

bool query_limit(struct request *r, int64_t *limit, struct err *e) {
    *limit = PAGE_DEFAULT;
    if (!query_count(r, "limit", limit, e) || *limit == 0) {
        return fail(e, ERR_INVALID, "?limit= must be a number from 1 to %d.", PAGE_MAX);
    }
    *limit = SMALLER(*limit, PAGE_MAX);
    return true;
}

bool query_wait(struct request *r, struct err *e) {
    int64_t wait_s = 0;
    if (!query_count(r, "wait", &wait_s, e)) return false;
    r->wait_ms = SMALLER(wait_s, WAIT_MAX_S) * SECOND_MS;
    return true;
}

bool query_paging(struct request *r, struct page *page, struct err *e) {
    *page = (struct page){0};
    return query_limit(r, &page->limit, e) &&
           (query_count(r, "cursor", &page->cursor, e) ||
            fail(e, ERR_INVALID, "?cursor= must be the `next` of an earlier answer."));
}

static const char *list_names(struct request *r, const char *const *names, size_t count) {
    const char *list = "";
    for (size_t i = 0; i < count; i++) {
        if (names[i]) list = arena_printf(r->arena, "%s%s%s", list, *list ? ", " : "", names[i]);
    }
    return list;
}

static json_t *field(struct request *r, const char *name) {
    json_t *value = json_object_get(r->body, name);
    return json_is_null(value) ? NULL : value;
}

bool body_text(struct request *r, const char *name, const char **text, struct err *e) {
    json_t *value = field(r, name);
    if (json_is_string(value)) *text = json_string_value(value);
    return !value || json_is_string(value) ||
           fail(e, ERR_INVALID, "\"%s\" must be a string.", name);
}

bool body_needs_text(struct request *r, const char *name, const char **text, struct err *e) {
    *text = "";
    return body_text(r, name, text, e) &&
           (**text || fail(e, ERR_INVALID, "The JSON body needs \"%s\".", name));
}

bool body_needs_nonblank(struct request *r, const char *name, const char **text, struct err *e) {
    return body_needs_text(r, name, text, e) &&
           (!text_is_blank(*text) || fail(e, ERR_INVALID, "\"%s\" must not be blank.", name));
}

bool body_count(struct request *r, const char *name, int64_t *count, struct err *e) {
    json_t *value = field(r, name);
    if (!value) return true;
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (number < 0 || number > 0x1p53 || number != (double)(int64_t)number) {
        return fail(e, ERR_INVALID, "\"%s\" must be a whole number, 0 or more, without quotes.",
                    name);
    }
    *count = (int64_t)number;
    return true;
}

bool body_switch(struct request *r, const char *name, bool *on, struct err *e) {
    json_t *value = field(r, name);
    if (json_is_boolean(value)) *on = json_is_true(value);
    return !value || json_is_boolean(value) ||
           fail(e, ERR_INVALID, "\"%s\" must be true or false, without quotes.", name);
}

bool body_needs_ids(struct request *r, const char *name, json_t **ids, struct err *e) {
    *ids = field(r, name);
    size_t count = 0;
    while (json_is_string(json_array_get(*ids, count))) count++;
    return (json_is_array(*ids) && count == json_array_size(*ids) && count <= PAGE_MAX) ||
           fail(e, ERR_INVALID, "\"%s\" must be an array of up to %d ids.", name, PAGE_MAX);
}

/* Repairing invalid UTF-8 can triple a text's length, so callers check after the repair. */
static bool check_length(const char *name, size_t max_bytes, const char *text, struct err *e) {
    return strlen(text) <= max_bytes ||
           fail(e, ERR_INVALID, "The %s may have at most %zu bytes.", name, max_bytes);
}

bool clean_line(struct request *r, const char *name, size_t max_bytes, const char **text,
                struct err *e) {
    if (!*text) return true;
    *text = text_repair(r->arena, *text, SIZE_MAX);
    return check_length(name, max_bytes, *text, e);
}

bool clean_lines(struct request *r, const char *name, size_t max_bytes, const char **text,
                 struct err *e) {
    const char *rest = *text;
    if (!check_length(name, max_bytes, rest, e)) return false;
    struct buffer clean = {0};
    while (*rest) {
        size_t length = strcspn(rest, "\t\r\n");
        size_t breaks = strspn(rest + length, "\t\r\n");
        buffer_add_text(&clean,
                        text_repair(r->arena, arena_copy(r->arena, rest, length), SIZE_MAX));
        buffer_add(&clean, rest + length, breaks);
        rest += length + breaks;
    }
    *text = arena_copy(r->arena, clean.bytes, clean.size);
    buffer_release(&clean);
    return check_length(name, max_bytes, *text, e);
}

bool choose(struct request *r, const char *name, const char *text, const char *const *names,
            size_t count, int *position, struct err *e) {
    for (*position = 0; *position < (int)count; ++*position) {
        if (text_equal_any_case(text, names[*position])) return true;
    }
    *position = 0;
    return fail(e, ERR_INVALID, "The %s must be one of: %s.", name, list_names(r, names, count));
}

bool body_title(struct request *r, const char *name, size_t max_bytes, const char **text,
                struct err *e) {
    const char *given = NULL;
    if (!body_text(r, name, &given, e)) return false;
    if (!given) return true;
    *text = text_trim(arena_text(r->arena, given));
    return clean_line(r, name, max_bytes, text, e);
}

bool body_needs_reason(struct request *r, const char **reason, struct err *e) {
    return body_needs_nonblank(r, "reason", reason, e) &&
           body_title(r, "reason", REASON_MAX_BYTES, reason, e);
}

bool body_reason(struct request *r, const char **reason, struct err *e) {
    const char *given = "";
    return body_text(r, "reason", &given, e) && (!*given || body_needs_reason(r, reason, e));
}
