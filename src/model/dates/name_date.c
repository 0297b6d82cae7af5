#include "model/dates/name_date.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

#define DIGITS "0123456789"
#define NARROW_SPACE "\u202f" /* macOS puts it before AM and PM */

/* Eight digits in a row are often a counter, so they are believed only since digital cameras. */
#define COMPACT_FIRST_YEAR 1990
#define FIRST_YEAR 1800

#define UNIX_MS_DIGITS 13
#define YEAR_2010_BEGINS_MS 1262304000000LL

/* Reads `mark`, unless that is '\0', and then a number of that many digits. Returns -1, and leaves
 * *text alone, unless both are there. */
static int take(const char **text, char mark, size_t digits) {
    const char *at = *text;
    if ((mark && *at++ != mark) || strspn(at, DIGITS) < digits) return -1;
    int value = 0;
    while (digits-- > 0) value = value * 10 + (*at++ - '0');
    *text = at;
    return value;
}

static char mark_at(const char *text, const char *marks) {
    return (char)(strchr(marks, *text) ? *text : '\0');
}

static struct taken_time day_since(int first_year, int year, int month, int day) {
    bool is_whole = year >= first_year && month > 0 && day > 0;
    return is_whole ? date_of_day(year, month, day) : (struct taken_time){0};
}

/* 20200314, 2020-03-14, or 14.03.2020. With any other mark, a day before its month cannot be told
 * from the American order. */
static struct taken_time take_day(const char **text) {
    if (strspn(*text, DIGITS) == 2) {
        int day = take(text, '\0', 2);
        int month = take(text, '.', 2);
        return day_since(FIRST_YEAR, take(text, '.', 4), month, day);
    }
    int year = take(text, '\0', 4);
    char mark = mark_at(*text, "-_. ");
    int month = take(text, mark, 2);
    return day_since(mark ? FIRST_YEAR : COMPACT_FIRST_YEAR, year, month, take(text, mark, 2));
}

/* Skips what stands between a day and its time: one mark, or a short word such as " at " in any
 * language. */
static const char *skip_to_time(const char *text) {
    if (*text != ' ' && *text != ',') return text + (mark_at(text, "-_.T") != '\0');
    size_t length = strcspn(text, DIGITS);
    return length <= strlen(" a las ") ? text + length : text;
}

static int apply_am_pm(const char *text, int hour) {
    const char *word = text_after(text, NARROW_SPACE) ? text + strlen(NARROW_SPACE) : text;
    word += *word == ' ';
    bool is_pm = strncasecmp(word, "PM", 2) == 0;
    if (hour > 12 || (!is_pm && strncasecmp(word, "AM", 2) != 0)) return hour;
    return hour % 12 + (is_pm ? 12 : 0);
}

/* 070809, 070809123 with milliseconds, 07-08-09 or 7.08.09 PM. Without one, `time` stays a day. */
static void add_time_of_day(const char *text, struct taken_time *time) {
    size_t digits = strspn(text, DIGITS);
    bool is_compact = digits == 6 || digits == 9;
    if (!is_compact && digits != 1 && digits != 2) return;
    int hour = take(&text, '\0', SMALLER(digits, 2));
    char mark = mark_at(text, "-_.:");
    int minute = take(&text, mark, 2);
    int second = take(&text, mark, 2);
    if (hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) return;
    if (!is_compact && strspn(text, DIGITS) > 0) return;
    time->millisecond = date_take_fraction(&text);
    time->wall_s += apply_am_pm(text, hour) * 3600 + minute * 60 + second;
    time->precision = PRECISION_SECOND;
}

/* `text` is the start of a run of digits. */
static struct taken_time date_at(const char *text) {
    struct taken_time time = take_day(&text);
    if (!time.known) return time;
    const char *next = skip_to_time(text);
    add_time_of_day(next, &time);

    /* Digits that are no time of day make it part of a longer number, as in Facebook's ids. */
    bool is_part_of_id = strspn(text, DIGITS) > 0 || strspn(next, DIGITS) >= 10;
    return time.precision == PRECISION_DAY && is_part_of_id ? (struct taken_time){0} : time;
}

/* Any long number could be a Unix time, so only the names of apps that write one count. */
static struct taken_time unix_time_in(const char *name) {
    static const char *const prefixes[] = {"FB_IMG_", "mmexport", "wx_camera_", "IMG_", ""};
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        const char *number = text_after(name, prefixes[i]);
        if (!number || strspn(number, DIGITS) != UNIX_MS_DIGITS || *number != '1') continue;
        int64_t ms = strtoll(number, NULL, 10);
        if (number[UNIX_MS_DIGITS] == '.' && ms >= YEAR_2010_BEGINS_MS) return date_of_instant(ms);
    }
    return (struct taken_time){0};
}

struct taken_time name_date(const char *filename) {
    const char *at = filename + strcspn(filename, DIGITS);
    while (*at) {
        struct taken_time time = date_at(at);
        bool is_utc = text_after(filename, "PXL_") && time.precision == PRECISION_SECOND;
        if (time.known) return is_utc ? date_of_instant(date_wall_ms(&time)) : time;
        at += strspn(at, DIGITS);
        at += strcspn(at, DIGITS);
    }
    return unix_time_in(filename);
}
