/* Runs the jobs in the inbox, and the cursor tasks. Commits and timers wake it; nothing polls. Make
 * every call on the loop. */
#pragma once

#include "app/maintenance/health.h"
#include "jobs/job.h"

struct runner;

/* Jobs that the last server left running are run again at once. */
struct runner *runner_open(const struct services *services);

struct previewer *runner_previewer(const struct runner *runner); /* Until runner_close. */

void runner_wake(struct runner *runner);
void runner_expect_upload(const struct runner *runner); /* So that an idle scanner starts now. */
void runner_fill_health(const struct runner *runner, struct health *health);

/* Claims no more jobs. Running ones get grace_ms to finish, and are then cancelled without using up
 * a retry. After the last has ended, the runner calls on_closed and frees itself. */
void runner_close(struct runner *runner, int64_t grace_ms, void (*on_closed)(void *),
                  void *context);
