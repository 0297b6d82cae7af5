/* Parses dates in the many forms that cameras and editors write, few of which follow the
 * standards. */
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "render/metadata/metadata.h"

#define QUICKTIME_EPOCH_S (-2082844800LL)

static void skip_spaces(const char **text) {
    *text += strspn(*text, " ");
}

/* Skips one of the separators, if there is one, and reads up to `digits` digits. Returns -1 if
 * there are no digits. */
static int take_number(const char **text, const char *separators, int digits) {
    if (**text && strchr(separators, **text)) ++*text;
    skip_spaces(text);
    if (!isdigit((unsigned char)**text)) return -1;
    int value = 0;
    for (; digits > 0 && isdigit((unsigned char)**text); digits--, ++*text) {
        value = value * 10 + (**text - '0');
    }
    return value;
}

static bool take_day(const char **text, int64_t *midnight_s) {
    int year = take_number(text, "", 4);
    int month = take_number(text, ":-/.", 2);
    int day = take_number(text, ":-/.", 2);
    if (year < 1800 || month < 1 || month > 12 || day < 1) return false;

    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *midnight_s = timegm(&date);
    return date.tm_mday == day; /* timegm turns 30 February into a day in March */
}

static int apply_am_pm(const char **text, int hour) {
    bool is_pm = strncasecmp(*text, "PM", 2) == 0;
    if (!is_pm && strncasecmp(*text, "AM", 2) != 0) return hour;
    *text += 2;
    return hour > 12 ? hour : hour % 12 + (is_pm ? 12 : 0);
}

static bool take_time_of_day(const char **text, int *seconds) {
    int hour = take_number(text, "T:_-", 2);
    /* In "23:04-05:00" the dash begins a zone; in "23-04-05" it does not. */
    const char *before_seconds = **text == '-' ? "-" : ":.0123456789";
    int minute = take_number(text, ":-.", 2);
    bool has_seconds = **text && strchr(before_seconds, **text);
    int second = has_seconds ? take_number(text, ":-.", 2) : 0;
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) {
        return false;
    }
    *text += strspn(*text, ".,0123456789");
    skip_spaces(text);
    *seconds = apply_am_pm(text, hour) * 3600 + minute * 60 + second;
    return true;
}

static bool parse_offset(const char *text, int32_t *offset_minutes) {
    skip_spaces(&text);
    if (strncmp(text, "UTC", 3) == 0 || strncmp(text, "GMT", 3) == 0) {
        text += 3;
        if (!*text) return true;
    }
    if (*text == 'Z') return true;
    if (*text != '+' && *text != '-') return false;
    int sign = *text++ == '-' ? -1 : 1;
    int hours = take_number(&text, "", 2);
    int minutes = *text ? take_number(&text, ":", 2) : 0;
    if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return false;
    *offset_minutes = sign * (hours * 60 + minutes);
    return true;
}

struct taken_time taken_time_parse(const char *date, const char *offset) {
    int64_t midnight_s = 0;
    int seconds = 0;
    if (!take_day(&date, &midnight_s) || !take_time_of_day(&date, &seconds)) {
        return (struct taken_time){0};
    }

    struct taken_time taken = {.known = true, .wall_s = midnight_s + seconds};
    bool is_unset_clock = taken.wall_s == 0 || taken.wall_s == QUICKTIME_EPOCH_S;
    if (is_unset_clock) return (struct taken_time){0};
    taken.has_offset =
        parse_offset(date, &taken.offset_minutes) || parse_offset(offset, &taken.offset_minutes);
    return taken;
}
