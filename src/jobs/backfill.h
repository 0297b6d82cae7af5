/* A stage's backfill: a cursor task that gives a background job to each version that is due for
 * one. */
#pragma once

#include "jobs/job.h"

/* One more backfill renders the versions that have failed; see app/pipeline/unrendered.h. */
#define UNRENDERED_TASK "unrendered"

/* Raises the stage's revision and starts its backfill, as `rerender` does. */
MUST_USE bool backfill_rerun(struct db *db, const struct settings *settings, enum consumer_id stage,
                             int64_t *revision, struct err *e);
