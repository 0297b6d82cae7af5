/* Pages the operator through alert_url. Alerts never go through the queue, so one that cannot be
 * delivered causes no other: it is simply decided again later. On the loop only. */
#pragma once

#include "jobs/runner.h"

struct alerter;
struct alerter *alerter_open(struct library *library, const struct runner *runner);

/* It uses the runner no more, and frees itself when what is under way has ended. */
void alerter_close(struct alerter *alerter);
