/* The time at which a photo was taken, and its text in the API and the database. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/macros.h"

enum precision { PRECISION_SECOND, PRECISION_DAY, PRECISION_MONTH, PRECISION_YEAR };
extern const char *const precision_names[PRECISION_YEAR + 1];

/* A camera's clock: wall time with no zone, unless the file names one. All zero if it is unknown.
 */
struct taken_time {
    int64_t wall_s; /* the date and time as written, counted as if they were UTC */
    int16_t millisecond;
    int16_t offset_minutes; /* east of UTC */
    uint8_t precision;      /* a partial date is the start of its period, and has no offset */
    bool known;
    bool has_offset;
    bool is_utc; /* an instant, with the offset 0, for which the local time is not known */
};

struct taken_time date_of_instant(int64_t utc_ms);

/* The start of the day, month or year. Give 0 for each part that is not known. The result is
 * unknown if the calendar has no such day. */
struct taken_time date_of_day(int year, int month, int day);

/* Whether its members are in range and agree with each other. The years are 1 to 9999. */
bool date_is_valid(const struct taken_time *time);
bool date_equal(const struct taken_time *one, const struct taken_time *other);

int64_t date_wall_ms(const struct taken_time *time);

/* The instant that it means; without an offset it counts as UTC. */
int64_t date_instant_ms(const struct taken_time *time);

/* 2024-07-01T10:15:00.250+02:00, of which the offset, the fraction and the seconds may be left out.
 * "Z" in place of the offset sets is_utc. A partial date is 2024-07-01, 2024-07 or 2024. */
MUST_USE bool date_parse(const char *text, struct taken_time *time);

/* Reads a date as the API shows it: in full, with the name of its precision, which may be NULL. */
MUST_USE bool date_parse_shown(const char *text, const char *precision, struct taken_time *time);

/* Reads the digits that follow a second's decimal point, and returns their milliseconds. */
int16_t date_take_fraction(const char **text);

/* The shortest text from which date_parse gives the same time. It is empty for an unknown time. */
struct time_text date_format(const struct taken_time *time);

/* 2024-07-01T10:15:00+02:00, as the API shows it: always to the second, and with the offset if it
 * has one. */
struct time_text date_format_seconds(const struct taken_time *time);

/* 2024, 2024-07 or 2024-07-01: its first millisecond, and the first one after it. */
MUST_USE bool date_parse_period(const char *text, int64_t *start_ms, int64_t *end_ms);
