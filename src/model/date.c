#include "model/date.h"

#include <string.h>
#include <time.h>

#define DIGITS "0123456789"

/* Reads one of the separators in `marks`, unless that is "", and then a number of that many digits.
 * It advances *text only if both are there. */
static bool take(const char **text, const char *marks, size_t digits, int *value) {
    const char *at = *text;
    if (*marks && (!*at || !strchr(marks, *at++))) return false;
    if (strspn(at, DIGITS) < digits) return false;
    for (*value = 0; digits > 0; digits--) *value = *value * 10 + (*at++ - '0');
    *text = at;
    return true;
}

/* Returns how many of year, month and day there are, or 0 if the calendar has no such day. */
static int take_day(const char **text, struct tm *day) {
    int year = 0;
    int month = 1;
    int date = 1;
    if (!take(text, "", 4, &year) || year == 0) return 0;
    int parts = 1;
    if (take(text, "-", 2, &month)) parts = take(text, "-", 2, &date) ? 3 : 2;
    *day = (struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = date};
    timegm(day); /* turns 30 February into a day in March */
    return day->tm_mon == month - 1 && day->tm_mday == date ? parts : 0;
}

static bool take_time_of_day(const char **text, struct tm *day) {
    if (!take(text, "Tt ", 2, &day->tm_hour) || !take(text, ":", 2, &day->tm_min)) return false;
    if (take(text, ":", 2, &day->tm_sec) && **text == '.') *text += 1 + strspn(*text + 1, DIGITS);
    return day->tm_hour < 24 && day->tm_min < 60 && day->tm_sec < 60;
}

static bool parse_offset(const char *text, int32_t *offset_minutes) {
    if (*text == 'Z' || *text == 'z') return !text[1];
    int sign = *text == '-' ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!take(&text, "+-", 2, &hours) || !take(&text, ":", 2, &minutes)) return false;
    *offset_minutes = sign * (hours * 60 + minutes);
    return !*text && hours <= 14 && minutes < 60;
}

bool date_parse(const char *text, struct taken_time *time) {
    struct tm day;
    if (take_day(&text, &day) != 3 || (*text && !take_time_of_day(&text, &day))) return false;
    *time = (struct taken_time){.known = true, .wall_s = timegm(&day), .has_offset = *text != '\0'};
    return !*text || parse_offset(text, &time->offset_minutes);
}

int64_t date_instant_ms(const struct taken_time *time) {
    return time->wall_s * SECOND_MS - time->offset_minutes * MINUTE_MS;
}

bool date_parse_period(const char *text, int64_t *start_ms, int64_t *end_ms) {
    struct tm day;
    int parts = take_day(&text, &day);
    if (parts == 0 || *text) return false;
    *start_ms = timegm(&day) * SECOND_MS;
    day.tm_year += parts == 1;
    day.tm_mon += parts == 2;
    day.tm_mday += parts == 3;
    *end_ms = timegm(&day) * SECOND_MS;
    return true;
}
