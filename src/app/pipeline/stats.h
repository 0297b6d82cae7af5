/* The counts of photos, jobs and dead letters, for `status`, the metrics and `drain`. */
#pragma once

#include "model/failure.h"
#include "store/maintenance/counters.h"
#include "store/queue/inbox.h"
#include "store/queue/lanes.h"

struct stats {
    int64_t versions[STATUS_COUNT]; /* of the failed ones, only those that are faults */
    int64_t dead_letters[FAILURE_CLASS_COUNT];
    struct oldest oldest;
    struct lane_list lanes;
    struct lane_depth depths[LANES_MAX];
    bool are_uploads_paused;
};

MUST_USE bool stats_read(struct db *db, struct stats *stats, struct err *e);
