#include "model/text/reading.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/buffer.h"
#include "base/text.h"

/* Tesseract's confidence in a word, from 0 to 100. */
enum { CONFIDENCE_CERTAIN = 88, CONFIDENCE_SURE = 75, CONFIDENCE_KEPT = 30 };

enum {
    SURE_WORD_LETTERS = 3,
    LONG_WORD_LETTERS = 6, /* such a word stays in its line however unsure, to leave no gap */
    SURE_LETTERS_MIN = 4,  /* a sheet with fewer has only noise */
    PAGE_SURE_LETTERS =
        60, /* a sheet with as many is a page of text, whose short lines count too */
    SPARSE_LETTERS_MAX = 40,
    SPARSE_BYTES_MAX = 4096, /* bounds the time that reading_merge takes */
};

enum { COLUMN_LEVEL = 0, COLUMN_CONFIDENCE = 10, COLUMN_TEXT = 11, COLUMN_COUNT };
enum level { LEVEL_PARAGRAPH = 3, LEVEL_LINE = 4, LEVEL_WORD = 5 };

#define FIRST_CJK_CODE 0x2e80

/* A Chinese, Japanese or Korean character counts twice, since words of two are usual there. */
static int count_letters(const char *text) {
    int count = 0;
    for (int32_t code = 0; *text;) {
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &code);
        text += LARGER(length, 1);
        utf8proc_category_t category = length > 0 ? utf8proc_category(code) : UTF8PROC_CATEGORY_CN;
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND)
            count += code >= FIRST_CJK_CODE ? 2 : 1;
    }
    return count;
}

struct line {
    struct line *next;
    bool starts_paragraph;
    bool has_doubt;
    struct buffer words;
    int letters;
    int sure_letters;
    int short_sure_letters; /* in words that are too short for sure_letters */
};

/* Fences and grilles are read as "III" or "eee". */
static bool is_one_letter_repeated(const char *word) {
    return word[strspn(word, (char[]){word[0], '\0'})] == '\0';
}

static void add_word(struct line *line, const char *word, long confidence) {
    int letters = count_letters(word);
    line->letters += letters;
    line->has_doubt |= letters > 0 && confidence < CONFIDENCE_CERTAIN;
    if (letters < LONG_WORD_LETTERS && confidence < (letters ? CONFIDENCE_KEPT : CONFIDENCE_SURE))
        return;
    buffer_printf(&line->words, "%s ", word);
    if (confidence < CONFIDENCE_SURE) return;
    if (letters >= SURE_WORD_LETTERS && !is_one_letter_repeated(word)) {
        line->sure_letters += letters;
    } else {
        line->short_sure_letters += letters;
    }
}

static struct line *read_lines(struct arena *a, char *tsv) {
    struct line before_first = {0};
    struct line *line = &before_first;
    long last_level = 0;
    while (tsv) {
        char *row = strsep(&tsv, "\n");
        const char *columns[COLUMN_COUNT];
        for (int i = 0; i < COLUMN_COUNT; i++) columns[i] = strsep(&row, "\t");
        if (!columns[COLUMN_TEXT]) continue;
        long level = strtol(columns[COLUMN_LEVEL], NULL, 10);
        if (level == LEVEL_LINE) {
            line = line->next = ARENA_NEW(a, struct line);
            line->starts_paragraph = last_level == LEVEL_PARAGRAPH;
        } else if (level == LEVEL_WORD && line != &before_first) {
            add_word(line, columns[COLUMN_TEXT], strtol(columns[COLUMN_CONFIDENCE], NULL, 10));
        }
        last_level = level;
    }
    return before_first.next;
}

static bool is_kept(const struct line *line, int sure_letters_of_sheet) {
    int sure = line->sure_letters + line->short_sure_letters;
    if (sure_letters_of_sheet >= PAGE_SURE_LETTERS)
        return line->sure_letters > 0 || (sure > 1 && 2 * sure >= line->letters);
    return sure_letters_of_sheet >= SURE_LETTERS_MIN && line->sure_letters > 0 &&
           4 * sure >= line->letters;
}

static const char *tidy_and_release(struct arena *a, struct buffer *text) {
    const char *tidy = reading_tidy(a, text->size ? text->bytes : "");
    buffer_release(text);
    return tidy;
}

struct reading reading_of_tsv(struct arena *a, const char *tsv) {
    struct reading reading = {0};
    struct line *lines = read_lines(a, arena_text(a, tsv));
    for (const struct line *line = lines; line; line = line->next) {
        reading.letters += line->letters;
        reading.has_doubt |= line->has_doubt && line->sure_letters > 0;
        reading.sure_letters += line->sure_letters;
    }
    struct buffer text = {0};
    for (struct line *line = lines; line; line = line->next) {
        if (line->starts_paragraph) buffer_add_text(&text, "\n");
        if (is_kept(line, reading.sure_letters)) buffer_printf(&text, "%s\n", line->words.bytes);
        buffer_release(&line->words);
    }
    reading.text = tidy_and_release(a, &text);
    return reading;
}

bool reading_is_good(struct reading reading) {
    return reading.sure_letters >= SURE_LETTERS_MIN &&
           5 * reading.sure_letters >= 2 * reading.letters;
}

/* A line of which the text has half the words is another reading of a line that it has. */
static bool is_new(char *line, const char *text) {
    int balance = 0;
    while (line) {
        const char *word = strsep(&line, " ");
        if (count_letters(word) >= SURE_WORD_LETTERS) balance += strcasestr(text, word) ? -1 : 1;
    }
    return balance > 0;
}

const char *reading_merge(struct arena *a, const char *text, const char *more) {
    if (!*text) return more;
    struct buffer merged = {0};
    buffer_printf(&merged, "%s\n\n", text);
    for (char *rest = arena_text(a, more); rest;) {
        const char *line = strsep(&rest, "\n");
        if (is_new(arena_text(a, line), text)) buffer_printf(&merged, "%s\n", line);
    }
    return tidy_and_release(a, &merged);
}

/* A PDF's text has control characters where a font's symbols have no meaning in Unicode. */
static char *blank_controls(char *line) {
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < ' ') *at = ' ';
    }
    return line;
}

const char *reading_tidy(struct arena *a, const char *text) {
    struct arena scratch = {0};
    struct buffer tidy = {0};
    bool follows_gap = false;
    for (char *rest = arena_text(&scratch, text); rest && tidy.size + 2 < TEXT_MAX_BYTES;) {
        const char *line = text_trim(blank_controls(strsep(&rest, "\n")));
        if (*line && tidy.size > 0) buffer_add_text(&tidy, follows_gap ? "\n\n" : "\n");
        if (*line) buffer_add_text(&tidy, text_repair(&scratch, line, TEXT_MAX_BYTES - tidy.size));
        follows_gap = !*line;
    }
    const char *result = tidy.size ? arena_text(a, text_trim(tidy.bytes)) : "";
    buffer_release(&tidy);
    arena_release(&scratch);
    return result;
}

bool reading_is_sparse(const char *text) {
    return strlen(text) <= SPARSE_BYTES_MAX && count_letters(text) <= SPARSE_LETTERS_MAX;
}
