/* Carries out the pass of app/pipeline/rescan.h, and begins one when the official signatures
 * arrive. It is no consumer of the queue, where a million files would take a million events.
 * Private to the runner. Every call is made on the loop. */
#pragma once

#include "jobs/job.h"

struct rescanner;
struct rescanner *rescanner_open(const struct services *services);

void rescanner_wake(struct rescanner *rescanner); /* After a commit, or a change of the scanner. */

/* It leaves the scanner alone from now on, and frees itself. */
void rescanner_close(struct rescanner *rescanner);
