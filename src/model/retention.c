#include "model/retention.h"

#include <time.h>

#include "base/macros.h"

#define CLOCK_JUMP_MS (8 * DAY_MS) /* a weekly backup is no jump */
#define CLOCK_TRUSTED_AFTER_MS (2 * DAY_MS)

typedef int64_t period_fn(int64_t time_ms);

static int64_t day_of(int64_t time_ms) {
    return time_ms / DAY_MS;
}

static int64_t week_of(int64_t time_ms) {
    return (day_of(time_ms) + 3) / 7; /* day 0 was a Thursday, and weeks start on Monday */
}

static int64_t month_of(int64_t time_ms) {
    time_t seconds = time_ms / SECOND_MS;
    struct tm date = {0};
    gmtime_r(&seconds, &date);
    return date.tm_year * 12LL + date.tm_mon;
}

struct snapshots {
    const int64_t *times_ms;
    size_t count;
    int64_t now_ms;
    bool *keeps;
};

/* The first snapshot of a period is the one that stays, so later runs cannot displace it. */
static void keep_one_each(const struct snapshots *s, period_fn *period_of, int64_t periods) {
    for (int64_t before = INT64_MAX; periods > 0; periods--) {
        size_t best = s->count;
        int64_t best_period = INT64_MIN;
        for (size_t i = 0; i < s->count; i++) {
            int64_t period = period_of(s->times_ms[i]);
            if (s->times_ms[i] > s->now_ms || period >= before || period <= best_period) continue;
            best = i;
            best_period = period;
        }
        if (best == s->count) return;
        s->keeps[best] = true;
        before = best_period;
    }
}

/* A date that goes back, or far forward, may come from a wrong clock. The snapshots since such a
 * jump are in doubt until they span two days. Returns the first of them, or `count`. */
static size_t first_in_doubt(const int64_t *times_ms, size_t count) {
    for (size_t i = count - 1; i > 0; i--) {
        if (times_ms[count - 1] - times_ms[i] >= CLOCK_TRUSTED_AFTER_MS) break;
        int64_t gap_ms = times_ms[i] - times_ms[i - 1];
        if (gap_ms < 0 || gap_ms > CLOCK_JUMP_MS) return i;
    }
    return count;
}

void retention_choose(const struct retention *policy, const int64_t *times_ms, size_t count,
                      bool *keeps) {
    if (count == 0) return;

    /* While the clock is in doubt, ages count from the earlier of its two readings. */
    size_t trusted = first_in_doubt(times_ms, count);
    struct snapshots s = {times_ms, trusted, SMALLER(times_ms[trusted - 1], times_ms[count - 1]),
                          keeps};
    for (size_t i = 0; i < count; i++) {
        bool is_recent_or_ahead = s.now_ms - times_ms[i] < policy->recent_ms;
        keeps[i] = i + 1 >= trusted || is_recent_or_ahead;
    }
    keep_one_each(&s, day_of, policy->days);
    keep_one_each(&s, week_of, policy->weeks);
    keep_one_each(&s, month_of, policy->months);
}
