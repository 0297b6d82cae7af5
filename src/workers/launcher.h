/* Runs one command under a worker's parent of its own, which is started for it and ends with it.
 * A child can have no right that its parent lacks, so the parent that stays could not start a
 * program without keeping the right to read and execute files. */
#pragma once

#include "workers/supervisor.h"

struct launcher;

/* As supervisor_run. Of `worker`, the name, the program and how to start it count. */
struct launcher *launcher_open(uv_loop_t *loop, const struct worker_config *worker,
                               struct child *child);
void launcher_cancel(struct launcher *launcher); /* As supervisor_cancel. */
void launcher_close(struct launcher *launcher);  /* From the child's `done`. */
