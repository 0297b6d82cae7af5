/* Sends alerts to alert_url when a health rule starts or stops holding. Alerts do not go through
 * the queue, so one that cannot be delivered makes no dead letter and no further alert: it is
 * decided again later. Make every call on the loop. */
#pragma once

#include "jobs/runner.h"

struct alerter;
struct alerter *alerter_open(struct library *library, const struct runner *runner);

/* It uses the runner no more, and frees itself when what is under way has ended. */
void alerter_close(struct alerter *alerter);
