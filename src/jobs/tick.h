/* All the runner's writing is one step, the round: renew the leases of live jobs, take back lapsed
 * ones, wake delayed ones, and claim as many as there are free slots. Private to the runner. */
#pragma once

#include "jobs/job.h"
#include "model/fair_share.h"
#include "store/queue/lanes.h"

struct lane_capacity {
    const char *lane;
    struct lane_load load; /* the round charges its ledger for each job that it claims */
};

struct tick {
    struct db_step step;
    struct arena arena;
    const struct services *services;

    bool is_first; /* no job is live yet, so every lease is a dead server's */
    struct lane_capacity capacities[LANES_MAX];
    size_t capacity_count;
    struct inbox_row *renewals;
    size_t renewal_count;

    /* Out. The claimed jobs are the caller's, to start or, if the round has failed, to free. */
    struct lane_list lanes;
    struct job *claimed;
    int64_t wait_ms; /* until a delay or a lease ends, or a spare slot opens; -1 for never */
};

MUST_USE bool tick_run(struct db_step *step, struct db *db, struct err *e);
