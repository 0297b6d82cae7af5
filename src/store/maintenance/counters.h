/* The metrics that come from the database, and so outlast a restart. Names and labels are as in
 * base/metrics.h. */
#pragma once

#include "base/buffer.h"
#include "model/status.h"
#include "store/db/db.h"

/* Adds one to a counter, in the same transaction as the change that it counts. */
MUST_USE bool counter_increment(struct db *db, const char *name, const char *labels, struct err *e);

MUST_USE bool counters_sum(struct db *db, const char *name, int64_t *sum, struct err *e);
MUST_USE bool counters_write(struct db *db, const char *name, struct buffer *out, struct err *e);

/* Counts the failed versions that are faults. That leaves out companions, and files that simply
 * have no picture, whose job has not died. */
MUST_USE bool counters_count_failures(struct db *db, int64_t *count, struct err *e);

/* Wall times of the oldest of each; 0 where there is none. */
struct oldest {
    int64_t in_status_ms[STATUS_COUNT]; /* for the unfinished statuses */
    int64_t dead_letter_ms;
    int64_t unpublished_ms;

    int64_t unpublished_events;
    int64_t missing_payloads;
};
MUST_USE bool counters_measure_oldest(struct db *db, struct oldest *oldest, struct err *e);
