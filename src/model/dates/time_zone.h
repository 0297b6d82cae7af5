/* Time zones by their IANA names, from the system's tzdata. Any thread may call these. The first
 * call for a zone reads its file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool time_zone_exists(const char *name);

/* Minutes east of UTC at that instant. False if the system has no such zone. */
bool time_zone_offset(const char *name, int64_t instant_ms, int64_t *minutes);
