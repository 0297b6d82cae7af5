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

/* Unknown parts at the end are left out, or written as zeros or spaces. */
static struct taken_time take_day(const char **text) {
    int year = take_number(text, "", 4);
    int month = take_number(text, ":-/.", 2);
    int day = take_number(text, ":-/.", 2);
    if (year < 1800) return (struct taken_time){0};
    return date_of_day(year, LARGER(month, 0), LARGER(day, 0));
}

static int apply_am_pm(const char **text, int hour) {
    bool is_pm = strncasecmp(*text, "PM", 2) == 0;
    if (!is_pm && strncasecmp(*text, "AM", 2) != 0) return hour;
    *text += 2;
    return hour > 12 ? hour : hour % 12 + (is_pm ? 12 : 0);
}

/* Some Android phones write the hour after midnight as 24, with the right day. */
static bool take_time_of_day(const char **text, struct taken_time *time) {
    int hour = take_number(text, "T:_-", 2);
    /* In "23:04-05:00" the dash begins a zone; in "23-04-05" it does not. */
    const char *before_seconds = **text == '-' ? "-" : ":.0123456789";
    int minute = take_number(text, ":-.", 2);
    bool has_seconds = **text && strchr(before_seconds, **text);
    int second = has_seconds ? take_number(text, ":-.", 2) : 0;
    if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || second < 0 || second > 59) {
        return false;
    }
    *text += strspn(*text, ".,");
    time->millisecond = date_take_fraction(text);
    skip_spaces(text);
    time->wall_s += apply_am_pm(text, hour % 24) * 3600 + minute * 60 + second;
    time->precision = PRECISION_SECOND;
    return true;
}

static bool parse_offset(const char *text, int16_t *offset_minutes) {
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
    *offset_minutes = (int16_t)(sign * (hours * 60 + minutes));
    return true;
}

struct taken_time taken_time_parse(const char *date, const char *offset) {
    struct taken_time taken = take_day(&date);
    if (taken.precision != PRECISION_DAY || !take_time_of_day(&date, &taken)) return taken;

    bool is_unset_clock = taken.wall_s == 0 || taken.wall_s == QUICKTIME_EPOCH_S;
    if (is_unset_clock) return (struct taken_time){0};
    taken.is_utc = *date == 'Z';
    taken.has_offset =
        parse_offset(date, &taken.offset_minutes) || parse_offset(offset, &taken.offset_minutes);
    return taken;
}
