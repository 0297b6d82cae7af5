/* Works off the inbox. Commits and timers wake it; nothing polls. Call it on the loop only. */
#pragma once

#include "app/maintenance/health.h"
#include "jobs/job.h"

struct runner;

/* Jobs that the last server left running are run again at once. */
struct runner *runner_open(const struct services *services);

void runner_wake(struct runner *runner);
void runner_expect_upload(const struct runner *runner); /* So that an idle scanner starts now. */
void runner_fill_health(const struct runner *runner, struct health *health);

/* Claims nothing more. Running jobs get grace_ms to finish and are then released, uncharged.
 * After the last, it calls on_closed and frees itself. */
void runner_close(struct runner *runner, int64_t grace_ms, void (*on_closed)(void *),
                  void *context);
