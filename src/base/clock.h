/* Three clocks: the wall clock dates things, the monotonic clock measures deadlines, and a thread's
 * processor time measures what a piece of work has cost. */
#pragma once

#include <stdint.h>

int64_t clock_wall_ms(void);
int64_t clock_monotonic_ms(void);
int64_t clock_thread_cpu_ns(void);

struct time_text {
    char text[40];
};
struct time_text clock_rfc3339(int64_t wall_ms);   /* 2024-07-01T08:15:00.000Z */
struct time_text clock_http_date(int64_t wall_ms); /* Mon, 01 Jul 2024 08:15:00 GMT */
