#include "http/span.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/macros.h"

struct span span_of(const char *text) {
    return text ? (struct span){text, strlen(text)} : (struct span){"", 0};
}

struct span span_trim(struct span s) {
    while (s.size > 0 && isblank((unsigned char)s.bytes[0])) span_take(&s, 1);
    while (s.size > 0 && isblank((unsigned char)s.bytes[s.size - 1])) s.size--;
    return s;
}

struct span span_take(struct span *rest, size_t size) {
    struct span start = {rest->bytes, SMALLER(size, rest->size)};
    if (start.size > 0) *rest = (struct span){rest->bytes + start.size, rest->size - start.size};
    return start;
}

struct span span_until(struct span *rest, char separator) {
    const char *end = memchr(rest->bytes, separator, rest->size);
    struct span start = span_take(rest, end ? (size_t)(end - rest->bytes) : rest->size);
    span_take(rest, 1);
    return span_trim(start);
}

bool span_is(struct span s, const char *text) {
    return s.size == strlen(text) && memcmp(s.bytes, text, s.size) == 0;
}

bool span_is_any_case(struct span s, const char *text) {
    return s.size == strlen(text) && strncasecmp(s.bytes, text, s.size) == 0;
}

static bool is_token_character(char c) {
    return isalnum((unsigned char)c) || (c != '\0' && strchr("!#$%&'*+-.^_`|~", c));
}

size_t span_token_size(struct span s) {
    size_t size = 0;
    while (size < s.size && is_token_character(s.bytes[size])) size++;
    return size;
}
