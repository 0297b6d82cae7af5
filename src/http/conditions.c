#include "http/conditions.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "http/span.h"

#define NO_POSITION (-1)

/* A number that would overflow becomes INT64_MAX, which is past the end of any entity. */
static int64_t take_position(struct span *rest) {
    int64_t position = NO_POSITION;
    while (rest->size > 0 && isdigit((unsigned char)rest->bytes[0])) {
        int digit = span_take(rest, 1).bytes[0] - '0';
        position = position >= INT64_MAX / 10 ? INT64_MAX : LARGER(position, 0) * 10 + digit;
    }
    return position;
}

enum range_kind range_select(const char *header, int64_t entity_size, struct byte_range *range) {
    *range = (struct byte_range){0, entity_size};
    struct span rest = span_of(header);
    if (!span_is_any_case(span_until(&rest, '='), "bytes")) return RANGE_WHOLE;

    rest = span_trim(rest);
    int64_t first = take_position(&rest);
    if (!span_is(span_take(&rest, 1), "-")) return RANGE_WHOLE;
    int64_t last = take_position(&rest);
    if (rest.size > 0) return RANGE_WHOLE;

    if (first == NO_POSITION) {
        if (last == 0) return RANGE_UNSATISFIABLE;
        if (last == NO_POSITION || entity_size == 0) return RANGE_WHOLE;
        first = LARGER(entity_size - last, 0);
        last = NO_POSITION;
    }
    if (last == NO_POSITION) last = INT64_MAX;
    if (last < first) return RANGE_WHOLE;
    if (first >= entity_size) return RANGE_UNSATISFIABLE;

    *range = (struct byte_range){first, SMALLER(last, entity_size - 1) - first + 1};
    return RANGE_PART;
}

bool etag_is_listed(const char *if_none_match, const char *etag) {
    if (text_equal(if_none_match, "*")) return true;

    /* A tag may hold commas but no quotes, so the quotes alone divide the list. */
    for (struct span rest = span_of(if_none_match); rest.size > 0;) {
        span_until(&rest, '"');
        if (!memchr(rest.bytes, '"', rest.size)) break;
        if (span_is(span_until(&rest, '"'), etag)) return true;
    }
    return false;
}

bool etag_is_exactly(const char *if_range, const char *etag) {
    return if_range[0] == '"' && text_equal(text_after(if_range + 1, etag), "\"");
}
