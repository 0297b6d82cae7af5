#include "model/date.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DIGITS "0123456789"
#define YEAR_1_BEGINS_S (-62135596800LL)
#define YEAR_9999_ENDS_S 253402300799LL
#define OFFSET_MAX_MINUTES (15 * 60 - 1)

const char *const precision_names[PRECISION_YEAR + 1] = {"second", "day", "month", "year"};

struct taken_time date_of_instant(int64_t utc_ms) {
    int64_t millisecond = (utc_ms % SECOND_MS + SECOND_MS) % SECOND_MS;
    return (struct taken_time){.wall_s = (utc_ms - millisecond) / SECOND_MS,
                               .millisecond = (int16_t)millisecond,
                               .known = true,
                               .has_offset = true,
                               .is_utc = true};
}

struct taken_time date_of_day(int year, int month, int day) {
    const struct tm given = {
        .tm_year = year - 1900, .tm_mon = LARGER(month, 1) - 1, .tm_mday = LARGER(day, 1)};
    struct tm real = given;
    int64_t start_s = timegm(&real); /* turns 30 February into a day in March */
    if (year < 1 || year > 9999 || month < 0 || day < 0 || (day && !month) ||
        real.tm_mon != given.tm_mon || real.tm_mday != given.tm_mday) {
        return (struct taken_time){0};
    }
    enum precision precision = month ? PRECISION_MONTH : PRECISION_YEAR;
    if (day) precision = PRECISION_DAY;
    return (struct taken_time){.wall_s = start_s, .precision = (uint8_t)precision, .known = true};
}

bool date_equal(const struct taken_time *one, const struct taken_time *other) {
    return one->known == other->known && one->wall_s == other->wall_s &&
           one->millisecond == other->millisecond && one->precision == other->precision &&
           one->has_offset == other->has_offset && one->offset_minutes == other->offset_minutes &&
           one->is_utc == other->is_utc;
}

/* A time whose members disagree, such as a year that starts in May, changes on its way through its
 * text. */
bool date_is_valid(const struct taken_time *time) {
    struct taken_time again = {0};
    if (time->wall_s < YEAR_1_BEGINS_S || time->wall_s > YEAR_9999_ENDS_S ||
        time->precision > PRECISION_YEAR) {
        return false;
    }
    return (!time->known || date_parse(date_format(time).text, &again)) && date_equal(time, &again);
}

int64_t date_wall_ms(const struct taken_time *time) {
    return time->wall_s * SECOND_MS + time->millisecond;
}

int64_t date_instant_ms(const struct taken_time *time) {
    return date_wall_ms(time) - time->offset_minutes * MINUTE_MS;
}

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

static struct taken_time take_day(const char **text) {
    int year = 0;
    int month = 0;
    int day = 0;
    bool has_month = take(text, "", 4, &year) && take(text, "-", 2, &month);
    bool has_day = has_month && take(text, "-", 2, &day);
    if ((has_month && !month) || (has_day && !day)) return (struct taken_time){0};
    return date_of_day(year, month, day);
}

int16_t date_take_fraction(const char **text) {
    int millisecond = 0;
    for (int worth = 100; **text >= '0' && **text <= '9'; worth /= 10, ++*text) {
        millisecond += worth * (**text - '0');
    }
    return (int16_t)millisecond;
}

static bool take_time_of_day(const char **text, struct taken_time *time) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!take(text, "Tt ", 2, &hour) || !take(text, ":", 2, &minute)) return false;
    if (take(text, ":", 2, &second) && **text == '.') {
        ++*text;
        time->millisecond = date_take_fraction(text);
    }
    time->wall_s += hour * 3600 + minute * 60 + second;
    time->precision = PRECISION_SECOND;
    return hour < 24 && minute < 60 && second < 60;
}

static bool parse_offset(const char *text, struct taken_time *time) {
    time->has_offset = true;
    time->is_utc = *text == 'Z' || *text == 'z';
    if (time->is_utc) return !text[1];
    int sign = *text == '-' ? -1 : 1;
    int hours = 0;
    int minutes = 0;
    if (!take(&text, "+-", 2, &hours) || !take(&text, ":", 2, &minutes)) return false;
    time->offset_minutes = (int16_t)(sign * (hours * 60 + minutes));
    return !*text && minutes < 60 && hours * 60 + minutes <= OFFSET_MAX_MINUTES;
}

bool date_parse(const char *text, struct taken_time *time) {
    *time = take_day(&text);
    if (!time->known || !*text) return time->known;
    return time->precision == PRECISION_DAY && take_time_of_day(&text, time) &&
           (!*text || parse_offset(text, time));
}

/* Keeps the first `length` characters of the time's RFC 3339 text, and adds its offset. */
static struct time_text format(const struct taken_time *time, size_t length) {
    struct time_text text = clock_rfc3339(date_wall_ms(time));
    text.text[length] = '\0';
    if (!time->has_offset) return text;
    int minutes = abs(time->offset_minutes);
    snprintf(text.text + length, sizeof text.text - length, "%c%02d:%02d",
             time->offset_minutes < 0 ? '-' : '+', minutes / 60, minutes % 60);
    return text;
}

struct time_text date_format(const struct taken_time *time) {
    static const char *const forms[] = {"2024-07-01T10:15:00", "2024-07-01", "2024-07", "2024"};
    if (!time->known) return (struct time_text){0};
    size_t length = strlen(forms[time->precision]) + (time->millisecond ? strlen(".250") : 0);
    struct time_text text = format(time, length);
    if (time->is_utc) memcpy(text.text + length, "Z", sizeof "Z");
    return text;
}

struct time_text date_format_seconds(const struct taken_time *time) {
    return format(time, strlen("2024-07-01T10:15:00"));
}

bool date_parse_period(const char *text, int64_t *start_ms, int64_t *end_ms) {
    struct taken_time start = take_day(&text);
    if (!start.known || *text) return false;
    struct tm end;
    gmtime_r(&(time_t){start.wall_s}, &end);
    end.tm_year += start.precision == PRECISION_YEAR;
    end.tm_mon += start.precision == PRECISION_MONTH;
    end.tm_mday += start.precision == PRECISION_DAY;
    *start_ms = date_wall_ms(&start);
    *end_ms = timegm(&end) * SECOND_MS;
    return true;
}

bool date_parse_shown(const char *text, const char *precision, struct taken_time *time) {
    static const size_t sizes[] = {[PRECISION_DAY] = sizeof "1987-06-05",
                                   [PRECISION_MONTH] = sizeof "1987-06",
                                   [PRECISION_YEAR] = sizeof "1987"};
    int index = text_index(precision, precision_names, COUNT(precision_names));
    if (index <= PRECISION_SECOND) return date_parse(text, time);
    char partial[sizeof "1987-06-05"];
    text_copy(partial, sizes[index], text);
    return date_parse(partial, time);
}
