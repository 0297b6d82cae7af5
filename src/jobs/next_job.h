/* Chooses which of a lane's ready jobs runs next, by the rules of model/fair_share.h. */
#pragma once

#include "model/fair_share.h"
#include "store/queue/inbox.h"

/* On the writer. Sets next->key to 0 if no job may start now. If a spare slot will open later even
 * though no job ends, it lowers *wait_ms to that time; -1 there stands for never. */
MUST_USE bool next_job_choose(struct db *db, const char *lane, const struct lane_load *load,
                              struct ready_job *next, int64_t *wait_ms, struct err *e);
