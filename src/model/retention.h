/* Decides which snapshots of a backup are kept. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RETENTION_COUNT_MAX 10000

/* The setting backup_keep. Days, weeks and months are those of UTC, and only those that have a
 * snapshot count, so neither a pause nor a wrong date uses them up. */
struct retention {
    int64_t recent_ms; /* every snapshot younger than this */
    int64_t days;      /* and the first snapshot of each of so many days, weeks and months */
    int64_t weeks;
    int64_t months;
};

/* `times_ms` are the snapshots' dates, in the order in which they were taken. Sets each of `keeps`.
 * The last snapshot is always kept. */
void retention_choose(const struct retention *policy, const int64_t *times_ms, size_t count,
                      bool *keeps);
