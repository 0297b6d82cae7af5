#include "model/words.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/macros.h"
#include "base/text.h"

#define SPACES " \t\r\n"
#define FOLDING \
    (UTF8PROC_NULLTERM | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_IGNORE | \
     UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK)

/* A SINGLE character is a token by itself. */
enum char_class { GAP, LETTER, DIGIT, SINGLE };

static bool is_written_without_spaces(int32_t c) {
    return (c >= 0xe00 && c <= 0x109f) ||  /* Thai, Lao, Tibetan, Burmese */
           (c >= 0x1780 && c <= 0x17ff) || /* Khmer */
           (c >= 0x2e80 && c <= 0xfaff) || /* Chinese, Japanese, Korean */
           (c >= 0x20000 && c <= 0x3ffff); /* rarer ideographs */
}

static enum char_class class_of(int32_t c) {
    utf8proc_category_t category = utf8proc_category(c);
    if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) return DIGIT;
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) {
        return is_written_without_spaces(c) ? SINGLE : LETTER;
    }
    return category == UTF8PROC_CATEGORY_SO ? SINGLE : GAP; /* emoji can be searched for */
}

/* Letters whose accent Unicode does not take apart. */
static const char *plain_spelling(int32_t c) {
    static const struct {
        int32_t letter;
        const char *plain;
    } spellings[] = {{0xe6, "ae"}, {0xf0, "d"},  {0xf8, "o"},  {0xfe, "th"}, {0x111, "d"},
                     {0x127, "h"}, {0x131, "i"}, {0x142, "l"}, {0x153, "oe"}};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        if (spellings[i].letter == c) return spellings[i].plain;
    }
    return NULL;
}

/* The caller frees the result, which is NULL for invalid UTF-8. Most text is ASCII, for which the
 * tables of Unicode would give the same far more slowly. */
static uint8_t *fold(const char *text) {
    uint8_t *folded = NULL;
    for (const char *at = text; *at; at++) {
        if ((uint8_t)*at < 0x80) continue;
        return utf8proc_map((const uint8_t *)text, 0, &folded, FOLDING) < 0 ? NULL : folded;
    }
    struct buffer copy = {0};
    buffer_add_text(&copy, text);
    return (uint8_t *)text_lower(copy.bytes);
}

void words_add(struct buffer *words, const char *text) {
    uint8_t *folded = fold(text);
    if (!folded) return;

    enum char_class previous = GAP;
    for (const uint8_t *at = folded; *at;) {
        int32_t c = 0;
        size_t size = (size_t)utf8proc_iterate(at, -1, &c);
        enum char_class class = class_of(c);
        const char *plain = plain_spelling(c);
        if (class == GAP) {
            if (previous != GAP) buffer_add_text(words, ",");
        } else {
            if (class != previous || class == SINGLE) buffer_add_text(words, " ");
            if (plain) {
                buffer_add_text(words, plain);
            } else {
                buffer_add(words, at, size);
            }
        }
        previous = class;
        at += size;
    }
    if (previous != GAP) buffer_add_text(words, ",");
    free(folded);
}

/* The size of the apostrophe with which the text starts, or 0. */
static size_t apostrophe_at(const char *text) {
    static const char *const apostrophes[] = {"'", "`", "\u00b4", "\u02bc", "\u2018", "\u2019"};
    for (size_t i = 0; i < COUNT(apostrophes); i++) {
        if (*text == *apostrophes[i] && text_after(text, apostrophes[i]))
            return strlen(apostrophes[i]);
    }
    return 0;
}

void words_add_for_index(struct buffer *words, const char *text) {
    struct buffer joined = {0};
    for (const char *at = text; *at; at += strspn(at, SPACES)) {
        const char *end = at + strcspn(at, SPACES);
        const char *copied = at;
        for (const char *c = at; c < end; c++) {
            size_t size = apostrophe_at(c);
            if (size == 0) continue;
            buffer_add(&joined, copied, (size_t)(c - copied));
            copied = c + size;
        }
        if (copied > at) buffer_printf(&joined, "%.*s ", (int)(end - copied), copied);
        at = end;
    }
    words_add(words, text);
    if (joined.size > 0) words_add(words, joined.bytes);
    buffer_release(&joined);
}

void words_add_for_search(struct buffer *words, const char *text) {
    struct buffer kept = {0};
    for (const char *at = text; *at; at++) {
        size_t size = at > text && at[-1] != ' ' ? apostrophe_at(at) : 0;
        bool has_s = size > 0 && (at[size] == 's' || at[size] == 'S');
        if (has_s && strchr(SPACES ",.;:!?", at[size + 1])) {
            at += size;
        } else {
            buffer_add(&kept, at, 1);
        }
    }
    if (kept.size > 0) words_add(words, kept.bytes);
    buffer_release(&kept);
}
