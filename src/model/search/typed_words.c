#include "model/search/typed_words.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "model/words.h"

const struct named_filter named_filters[] = {
    {"Photos", NULL, "kind", "photo", NULL},
    {"Videos", "movies", "kind", "video", NULL},
    {"Animations", NULL, "kind", "animation", NULL},
    {"Panoramas", NULL, "kind", "panorama", NULL},
    {"Graphics", NULL, "kind", "graphic", NULL},
    {"Documents", "pdfs", "kind", "document", "document"},
    {"Screenshots", NULL, "screenshot", "true", "screenshot"},
    {"Favourites", "favorites", "favourite", "true", NULL},
    {0},
};

bool typed_words_split(struct arena *a, const char *text, struct typed_words *words,
                       struct err *e) {
    struct buffer folded = {0};
    words_add_for_search(&folded, text);
    char *rest = arena_text(a, folded.bytes);
    buffer_release(&folded);
    for (words->count = 0; rest && *rest; words->count++) {
        if (words->count == SEARCH_WORDS_MAX)
            return fail(e, ERR_INVALID, "A search may have at most %d words.", SEARCH_WORDS_MAX);
        words->items[words->count] = strsep(&rest, ",");
    }
    return true;
}

bool typed_words_match(const struct typed_words *words, const char *text) {
    struct buffer folded = {0};
    words_add_for_index(&folded, text);
    bool matches = folded.size > 0;
    for (size_t i = 0; matches && i < words->count; i++)
        matches = strstr(folded.bytes, words->items[i]) != NULL;
    buffer_release(&folded);
    return matches;
}

static bool is_singular_or_plural(const char *word, const char *plural) {
    size_t length = strlen(word);
    return plural && length + 1 >= strlen(plural) && strncasecmp(word, plural, length) == 0;
}

const struct named_filter *named_filter_of_word(const char *word) {
    for (const struct named_filter *named = named_filters; named->title; named++) {
        if (is_singular_or_plural(word + 1, named->title) ||
            is_singular_or_plural(word + 1, named->other_spelling))
            return named;
    }
    return NULL;
}

const struct named_filter *named_filter_excluded_at(const struct typed_words *words, size_t at) {
    if (at + EXCLUSION_WORDS > words->count) return NULL;
    const char *first = words->items[at] + 1;
    if (!text_equal(first, "no") && !text_equal(first, "without")) return NULL;
    const struct named_filter *named = named_filter_of_word(words->items[at + 1]);
    return named && named->exclusion ? named : NULL;
}
