/* All the runner's writing is one step, the round: renew the leases of live jobs, take back lapsed
 * ones, wake delayed ones, and claim as many as there are free slots. Private to the runner. */
#pragma once

#include "jobs/job.h"
#include "store/lanes.h"

struct lane_offer {
    const char *lane;
    int64_t slots;
    int64_t last_owner_key; /* owners take turns */
};

struct round {
    struct db_step step;
    struct arena arena;
    const struct services *services;

    bool is_first; /* no job is live yet, so every lease is a dead server's */
    struct lane_offer offers[LANES_MAX];
    size_t offer_count;
    struct inbox_row *renewals;
    size_t renewal_count;

    /* Out. The claimed jobs are the caller's, to start or, if the round has failed, to free. */
    struct lane_list lanes;
    struct job *claimed;
    int64_t wait_ms; /* until a delay or a lease ends; -1 if there is none */
};

MUST_USE bool round_run(struct db_step *step, struct db *db, struct err *e);
