#include "model/search/date_words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "model/dates/photo_date.h"

#define LEAP_YEAR 2000
#define SHORT_MONTH_LETTERS 3

const char *const month_names[12] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

/* The orders in which a date is written, with a letter for each word: a Year, a Decade, a month's
 * Name, its name or the Start of that, a Month's number, and a day. A short name needs a number
 * beside it, or a search for Jan or Maria would find a whole month. */
static const char *const forms[] = {"Y",  "D",   "N",   "SY",  "YS",  "YM",  "MY", "dS",
                                    "Sd", "dSY", "SdY", "YSd", "YMd", "dMY", "MdY"};

/* The number with which the word starts, if it has that many digits and then `ending`; else 0. */
static int number_of(const char *word, size_t least_digits, size_t most_digits,
                     const char *ending) {
    size_t digits = strspn(word, "0123456789");
    if (digits < least_digits || digits > most_digits || !text_equal(word + digits, ending))
        return 0;
    return (int)strtol(word, NULL, 10);
}

static int day_of(const char *word) {
    static const char *const endings[] = {"", " st", " nd", " rd", " th"};
    int day = 0;
    for (size_t i = 0; !day && i < COUNT(endings); i++) day = number_of(word, 1, 2, endings[i]);
    return day;
}

static int month_of(const char *word, bool may_be_short) {
    size_t length = strlen(word);
    for (int i = 0; length >= SHORT_MONTH_LETTERS && i < (int)COUNT(month_names); i++) {
        if (strncasecmp(word, month_names[i], length) != 0) continue;
        if (may_be_short || !month_names[i][length]) return i + 1;
    }
    return 0;
}

/* Returns the part that it has set, which is 0 if the word is not such a part. */
static int read_part(char part, const char *word, struct date_pattern *date) {
    switch (part) {
    case 'Y':
        return date->year = number_of(word, 4, 4, "");
    case 'D':
        date->is_decade = true;
        return date->year = number_of(word, 4, 4, " s");
    case 'N':
        return date->month = month_of(word, false);
    case 'S':
        return date->month = month_of(word, true);
    case 'M':
        return date->month = number_of(word, 1, 2, "");
    default:
        return date->day = day_of(word);
    }
}

bool date_pattern_is_valid(const struct date_pattern *date) {
    if (date->year && (date->year < DATE_FIRST_YEAR || date->year > DATE_LAST_YEAR)) return false;
    if (date->is_decade && date->year % 10 != 0) return false;
    return date_of_day(date->year ? date->year : LEAP_YEAR, date->month, date->day).known;
}

static bool is_same(const struct date_pattern *one, const struct date_pattern *other) {
    return one->year == other->year && one->month == other->month && one->day == other->day;
}

size_t date_words_read(const char *const *words, size_t count,
                       struct date_pattern dates[DATE_READINGS_MAX]) {
    size_t found = 0;
    for (size_t i = 0; i < COUNT(forms) && found < DATE_READINGS_MAX; i++) {
        struct date_pattern date = {0};
        bool fits = strlen(forms[i]) == count;
        for (size_t at = 0; fits && at < count; at++)
            fits = read_part(forms[i][at], words[at] + 1, &date) != 0;
        if (fits && date_pattern_is_valid(&date) && !(found && is_same(&dates[0], &date)))
            dates[found++] = date;
    }
    return found;
}
