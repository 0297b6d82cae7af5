/* Reads words of a search as a date, such as "2019", "december 1999" or "5 may". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define DATE_WORDS_MAX 3
#define DATE_READINGS_MAX 2

/* The dates that have these parts. A part that is 0 may be anything. */
struct date_pattern {
    int year;
    int month;
    int day;
    bool is_decade; /* the ten years from `year` on */
};

extern const char *const month_names[12]; /* in English, with a capital */

/* Whether any date fits the pattern. */
bool date_pattern_is_valid(const struct date_pattern *date);

/* Gives the dates that exactly these words can mean, and returns how many there are: "5 12 1999"
 * has two. The words are folded by model/words.h, and have no comma. */
size_t date_words_read(const char *const *words, size_t count,
                       struct date_pattern dates[DATE_READINGS_MAX]);
