/* The words of a search, and the dates that they can mean. An input is what someone has typed. */
/* Runs on: sanitizers. */
#include <string.h>

#include "base/text.h"
#include "fuzz.h"
#include "model/search/date_words.h"
#include "model/search/typed_words.h"

static void check_dates(const struct typed_words *words, size_t at) {
    for (size_t count = 1; count <= DATE_WORDS_MAX && at + count <= words->count; count++) {
        struct date_pattern dates[DATE_READINGS_MAX];
        size_t found = date_words_read(&words->items[at], count, dates);
        for (const struct date_pattern *date = dates; date < dates + found; date++) {
            REQUIRE((size_t)(!!date->year + !!date->month + !!date->day) == count);
            REQUIRE(date->month <= 12 && date->day <= 31 && (date->month || !date->day));
        }
    }
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    struct typed_words words;
    struct err e;
    const char *text = text_repair(&arena, arena_copy(&arena, bytes, size), 500);
    if (typed_words_split(&arena, text, &words, &e) && words.count > 0) {
        /* A text is found by itself. */
        REQUIRE(typed_words_match(&words, text));
        for (size_t i = 0; i < words.count; i++) {
            /* No word can pass for a mark of the index, or end the quotes of an FTS5 query. */
            const char *word = words.items[i];
            REQUIRE(word[0] == ' ' && word[1] && !strpbrk(word, "\"_#@+*,\n") &&
                    !strstr(word, "  "));
            check_dates(&words, i);
        }
    }
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED("5th December 1999");
    SEED("1999-12-05 12.5.2019 feb 29 1980s");
    SEED("Mira's cake, O\xe2\x80\x99"
         "Brien`s l'\xc3\xa9t\xc3\xa9 it\xca\xbcs");
    SEED("IMG_0421.jpg \xe4\xba\xac\xe9\x83\xbd \"_o1\"* #tag");
}

const struct target target = {add_seeds, check, .rounds = 5000};
