/* Parses sizes, durations and switches as people type them. Case and the space before a unit do not
 * matter. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/macros.h"

MUST_USE bool units_parse_size(const char *text, int64_t *bytes);  /* 512, 25M, 1.5 GB, 1,5G */
MUST_USE bool units_parse_duration(const char *text, int64_t *ms); /* 250ms, 30s, 2m, 24h, 30d */
MUST_USE bool units_parse_switch(const char *text, bool *on);      /* true/false, yes/no, on/off */

/* Whether the text starts like "1,500" or "1.500". A size with such a comma is refused. Such a
 * point is a decimal point, as it is throughout a config file. */
bool units_may_mark_thousands(const char *text);
