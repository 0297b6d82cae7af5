/* The terms under which a photo is indexed. Its words are folded by model/words.h, and so hold no
 * punctuation. Every other term starts with a mark, and nothing that a user types can act as one.
 *
 *     _m7  account 7 owns it                     _sready  its status
 *     _o7  it is in account 7's timeline         _kvideo  its kind
 *     _t7  it is in account 7's trash            _f       it is a favourite
 *     _a3  it is in album 3                      _g5      guest 5 sent it
 *     _b3  a guest's copy of it is in album 3    _p9      it is photo 9, and has a link
 *     _h7  it is in account 7's archive          _r4      it has four stars
 *     _e2  it is in the selection of link 2      _v8      account 8 has it as a favourite
 *     _c7  it is a guest's copy of a photo of account 7
 *     _w6  it was taken in town 6                _undated, _screenshot
 *
 *     _year1999, _month12, _day5   its date, as far as that is known
 *     _l or _n, and a hash         one of its tags or people, whatever the case
 *     #Travel/Porto, @Mira         the same as they are written, for listing them
 *     +dsc 0421                    two tokens of one word, in that order
 *     ~m7 ida, ~a3 ida             a word of a guest's copy, for account 7 or within album 3
 *
 * A photo in the trash has no _a, _e, _g or _p term. A photo may keep the terms of an album, a link
 * or a guest that is gone, since those keys are never used again. Private to store/search/. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "model/dates/photo_date.h"

#define TOWN_MARK "_w"
#define PAIR_MARK "+"

struct label_marks {
    const char *hashed;
    const char *written;
    bool has_levels; /* Travel/Portugal/Porto is also found as Travel/Portugal, and by each level */
};
extern const struct label_marks tag_marks, person_marks;

/* The term of exactly that name, whatever its case. */
const char *term_of_label(struct arena *a, const struct label_marks *marks, const char *name);

/* Each of these appends terms with a line break after each. Their texts may be NULL. */
void terms_add_words(struct buffer *terms, const char *mark, const char *text);
void terms_add_labels(struct arena *a, struct buffer *terms, const struct label_marks *marks,
                      const char *list);
void terms_add_date(struct buffer *terms, const struct taken_time *time, enum date_source source);

/* Puts such terms in order, and leaves out repeated and empty ones. */
const char *terms_sort(struct arena *a, struct buffer *terms);
