/* Answers with an entity, choosing among 200, 206, 304 and 416 by the request's headers. */
#include <inttypes.h>

#include "base/text.h"
#include "http/conditions.h"
#include "http/internal.h"

static bool client_has_it(const struct http_exchange *x, const char *etag) {
    if (!text_equal(x->method, "GET") && !text_equal(x->method, "HEAD")) return false;
    for (size_t i = 0; i < x->header_count; i++) {
        const struct http_field *field = &x->headers[i];
        if (text_equal_any_case(field->name, "If-None-Match") && etag_is_listed(field->value, etag))
            return true;
    }
    return false;
}

static const char *applicable_range(const struct http_exchange *x, const char *etag) {
    const char *if_range = http_header(x, "If-Range");
    bool applies = text_equal(x->method, "GET") && (!if_range || etag_is_exactly(if_range, etag));
    return applies ? http_header(x, "Range") : NULL;
}

static void add_etag(struct http_exchange *x, const char *etag) {
    http_add_header(x, "ETag", arena_printf(&x->arena, "\"%s\"", etag));
}

bool http_check_range(struct http_exchange *x, const struct http_entity *entity, struct err *e) {
    struct byte_range range;
    enum range_kind kind = range_select(applicable_range(x, entity->etag), entity->size, &range);
    if (kind != RANGE_UNSATISFIABLE || client_has_it(x, entity->etag)) return true;
    http_add_header(x, "Content-Range", arena_printf(&x->arena, "bytes */%" PRId64, entity->size));
    return fail(e, ERR_RANGE, "The range selects none of the %" PRId64 " bytes.", entity->size);
}

void http_answer_entity(struct http_exchange *x, const struct http_entity *entity) {
    if (client_has_it(x, entity->etag)) {
        add_etag(x, entity->etag);
        http_answer(x, 304, NULL, 0);
        return;
    }

    struct byte_range range;
    enum range_kind kind = range_select(applicable_range(x, entity->etag), entity->size, &range);
    if (kind == RANGE_UNSATISFIABLE) die("http: an entity was answered with an unchecked range");

    add_etag(x, entity->etag);
    http_add_header(x, "Accept-Ranges", "bytes");
    if (kind == RANGE_PART)
        http_add_header(x, "Content-Range",
                        arena_printf(&x->arena, "bytes %" PRId64 "-%" PRId64 "/%" PRId64,
                                     range.start, range.start + range.size - 1, entity->size));

    int status = kind == RANGE_PART ? 206 : 200;
    if (entity->bytes)
        http_answer(x, status, (const char *)entity->bytes + range.start, (size_t)range.size);
    else
        answer_with_file(exchange_of(x), status, entity->fd, range,
                         range.size == entity->size ? entity->check : NULL);
}
