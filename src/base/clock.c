#include "base/clock.h"

#include <stdio.h>
#include <time.h>

static int64_t read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t clock_wall_ms(void) {
    return read_ms(CLOCK_REALTIME);
}

int64_t clock_monotonic_ms(void) {
    return read_ms(CLOCK_MONOTONIC);
}

int64_t clock_thread_cpu_ns(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * 1000000000LL + used.tv_nsec;
}

static struct tm utc_of(int64_t wall_ms) {
    time_t seconds = (time_t)(wall_ms / 1000 - (wall_ms % 1000 < 0));
    struct tm utc = {0};
    gmtime_r(&seconds, &utc);
    return utc;
}

struct time_text clock_rfc3339(int64_t wall_ms) {
    struct tm utc = utc_of(wall_ms);
    struct time_text time;
    int milliseconds = (int)((wall_ms % 1000 + 1000) % 1000);
    /* strftime would write the year 98 with two digits. */
    size_t length = (size_t)snprintf(time.text, sizeof time.text, "%04d", utc.tm_year + 1900);
    length += strftime(time.text + length, sizeof time.text - length, "-%m-%dT%H:%M:%S", &utc);
    snprintf(time.text + length, sizeof time.text - length, ".%03dZ", milliseconds);
    return time;
}

/* The names are English because no program here ever calls setlocale. */
struct time_text clock_http_date(int64_t wall_ms) {
    struct tm utc = utc_of(wall_ms);
    struct time_text time;
    strftime(time.text, sizeof time.text, "%a, %d %b %Y %H:%M:%S GMT", &utc);
    return time;
}
