/* A tick is the one step in which the runner writes to the database. It renews the leases of
 * running jobs, takes back the jobs whose lease has expired, makes delayed jobs ready when they are
 * due, claims as many jobs as there are free slots, and makes the events of delayed changes. Only
 * runner.c uses it. */
#pragma once

#include "jobs/job.h"
#include "model/fair_share.h"
#include "store/queue/lanes.h"

struct lane_capacity {
    const char *lane;
    struct lane_load load; /* the tick charges its ledger for each job that it claims */
};

struct tick {
    struct db_step step;
    struct arena arena;
    const struct services *services;

    bool is_first; /* so every lease in the database was left by an earlier server */
    struct lane_capacity capacities[LANES_MAX];
    size_t capacity_count;
    struct inbox_row *renewals;
    size_t renewal_count;

    /* Results. The caller starts the claimed jobs, or frees them if the tick has failed. */
    struct lane_list lanes;
    struct job *claimed;
    int64_t wait_ms; /* until any of that is due again, or a spare slot opens; -1 for never */
};

MUST_USE bool tick_run(struct db_step *step, struct db *db, struct err *e);
