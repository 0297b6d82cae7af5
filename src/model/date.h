/* Parses dates as clients of the API write them. */
#pragma once

#include "base/macros.h"
#include "model/picture.h"

/* 2024-07-01T10:15:00+02:00. The offset, the seconds or the whole time of day may be left out. */
MUST_USE bool date_parse(const char *text, struct taken_time *time);

/* The instant that it means; without an offset it counts as UTC. */
int64_t date_instant_ms(const struct taken_time *time);

/* 2024, 2024-07 or 2024-07-01: its first millisecond, and the first one after it. */
MUST_USE bool date_parse_period(const char *text, int64_t *start_ms, int64_t *end_ms);
