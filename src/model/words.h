/* Splits text into words for the search index, without case, accents or punctuation. */
#pragma once

#include "base/buffer.h"

/* Appends the words of `text`. Each token has a space before it, and a comma ends a word.
 * A word has several tokens where letters meet digits, and in scripts that are written without
 * spaces, where each character is one: so any part of a Chinese name can be found as a phrase. */
void words_add(struct buffer *words, const char *text);

/* Also appends each word that has an apostrophe without it, so that "miras" finds "Mira's". */
void words_add_for_index(struct buffer *words, const char *text);

/* Leaves out the ending of a possessive, so that "Mira's" finds "Mira". */
void words_add_for_search(struct buffer *words, const char *text);
