#include "store/search/terms.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/digest.h"
#include "model/names/labels.h"
#include "model/words.h"

#define HASH_DIGITS 16

const struct label_marks tag_marks = {"_l", "#", .has_levels = true};
const struct label_marks person_marks = {"_n", "@", .has_levels = false};

const char *term_of_label(struct arena *a, const struct label_marks *marks, const char *name) {
    char *folded = label_fold(name);
    const char *term = arena_printf(a, "%s%.*s", marks->hashed, HASH_DIGITS,
                                    sha256_of(folded, strlen(folded)).hex);
    free(folded);
    return term;
}

static void add_term(struct buffer *terms, const char *mark, const char *text) {
    buffer_add_text(terms, mark);
    buffer_add_text(terms, text);
    buffer_add_text(terms, "\n");
}

/* A number also makes a pair with the word before it, so that "img0421" finds IMG_0421.jpg. */
void terms_add_words(struct buffer *terms, const char *mark, const char *text) {
    struct buffer words = {0};
    if (text) words_add_for_index(&words, text);
    const char *previous = NULL;
    for (char *rest = words.bytes, *word; (word = strsep(&rest, ",")) && *word++;) {
        if (!isdigit((unsigned char)*word)) previous = NULL;
        for (const char *token; (token = strsep(&word, " ")); previous = token) {
            add_term(terms, mark, token);
            if (previous) buffer_printf(terms, "%s" PAIR_MARK "%s %s\n", mark, previous, token);
        }
    }
    buffer_release(&words);
}

void terms_add_labels(struct arena *a, struct buffer *terms, const struct label_marks *marks,
                      const char *list) {
    terms_add_words(terms, "", list);
    for (struct label label; labels_next(&list, &label);) {
        add_term(terms, marks->written, label.text);
        add_term(terms, "", term_of_label(a, marks, label.text));
        for (char *slash; marks->has_levels && (slash = strrchr(label.text, '/'));) {
            *slash = '\0';
            add_term(terms, "", term_of_label(a, marks, slash + 1));
            add_term(terms, "", term_of_label(a, marks, label.text));
        }
    }
}

void terms_add_date(struct buffer *terms, const struct taken_time *time, enum date_source source) {
    struct tm date;
    if (source >= DATE_MODIFIED) add_term(terms, "", "_undated");
    if (!time->known || !gmtime_r(&(time_t){time->wall_s}, &date)) return;
    buffer_printf(terms, "_year%d\n", date.tm_year + 1900);
    if (time->precision <= PRECISION_MONTH) buffer_printf(terms, "_month%d\n", date.tm_mon + 1);
    if (time->precision <= PRECISION_DAY) buffer_printf(terms, "_day%d\n", date.tm_mday);
}

static int by_text(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

const char *terms_sort(struct arena *a, struct buffer *terms) {
    const char **list = ARENA_ARRAY(a, const char *, terms->size / 2 + 1);
    size_t count = 0;
    for (char *rest = terms->bytes, *term; (term = strsep(&rest, "\n"));) {
        if (*term) list[count++] = term;
    }
    qsort((void *)list, count, sizeof *list, by_text);

    char *sorted = arena_new(a, terms->size + 2);
    char *end = sorted;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(list[i], list[i - 1]) == 0) continue;
        end = stpcpy(end, list[i]);
        *end++ = '\n';
    }
    return sorted;
}
