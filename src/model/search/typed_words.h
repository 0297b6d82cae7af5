/* The words of a search, and those of them that name a filter. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

#define SEARCH_WORDS_MAX 16

/* Each is folded by model/words.h, and has no comma. */
struct typed_words {
    const char *items[SEARCH_WORDS_MAX];
    size_t count;
};

/* "Mira's" counts as "Mira". Fails with ERR_INVALID if there are too many words. */
MUST_USE bool typed_words_split(struct arena *a, const char *text, struct typed_words *words,
                                struct err *e);

/* Whether each of the words is the start of a word of `text`. */
bool typed_words_match(const struct typed_words *words, const char *text);

/* A filter of GET /photos that a word can stand for. */
struct named_filter {
    const char *title; /* the word in the plural, with a capital */
    const char *other_spelling;
    const char *name;
    const char *value;
    const char *exclusion; /* the filter that leaves such photos out if it is false; or NULL */
};
extern const struct named_filter named_filters[]; /* The last has no title. */

const struct named_filter *named_filter_of_word(const char *word); /* or NULL */

/* The filter whose photos the words from there on leave out, as "no screenshots" does; or NULL. */
#define EXCLUSION_WORDS 2
const struct named_filter *named_filter_excluded_at(const struct typed_words *words, size_t at);
