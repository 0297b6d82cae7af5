#include "http/dav_if.h"

#include <string.h>
#include <strings.h>

#define MALFORMED "The If header must hold lists such as (<lock token> [\"etag\"])."

/* Steps over `word` and the spaces before it, if it comes next. */
static bool skip(const char **at, const char *word) {
    *at += strspn(*at, " \t");
    bool is_next = strncasecmp(*at, word, strlen(word)) == 0;
    if (is_next) *at += strlen(word);
    return is_next;
}

/* The text up to `closing`, which it steps over. NULL if there is none. */
static const char *take_until(struct arena *a, const char **at, char closing) {
    const char *start = *at;
    const char *end = strchr(start, closing);
    if (!end) return NULL;
    *at = end + 1;
    return arena_copy(a, start, (size_t)(end - start));
}

static const char *take_etag(struct arena *a, const char **at) {
    skip(at, "W/");
    const char *etag = skip(at, "\"") ? take_until(a, at, '"') : NULL;
    return skip(at, "]") ? etag : NULL;
}

static bool take_list(struct arena *a, const char **at, const char *url, struct dav_if *parsed,
                      struct err *e) {
    for (bool has_ended = false; !has_ended;) {
        if (parsed->count == DAV_IF_CONDITIONS_MAX) {
            return fail(e, ERR_INVALID, "The If header may hold at most %d conditions.",
                        DAV_IF_CONDITIONS_MAX);
        }
        struct dav_if_condition c = {.url = url, .is_negated = skip(at, "Not")};
        c.is_etag = skip(at, "[");
        if (c.is_etag) {
            c.value = take_etag(a, at);
        } else if (skip(at, "<")) {
            c.value = take_until(a, at, '>');
        }
        if (!c.value) return fail(e, ERR_INVALID, MALFORMED);
        c.ends_list = has_ended = skip(at, ")");
        parsed->conditions[parsed->count++] = c;
    }
    return true;
}

bool dav_if_parse(struct arena *a, const char *header, struct dav_if *parsed, struct err *e) {
    const char *url = NULL;
    parsed->count = 0;
    for (const char *at = header; at && at[strspn(at, " \t")];) {
        bool is_tagged = skip(&at, "<");
        if (is_tagged) url = take_until(a, &at, '>');
        if ((is_tagged && !url) || !skip(&at, "(")) return fail(e, ERR_INVALID, MALFORMED);
        if (!take_list(a, &at, url, parsed, e)) return false;
    }
    return true;
}
