/* What other commands share with `reconcile` and `fsck`. */
#pragma once

#include "cmd/cli/cli.h"

/* Calls the route batch after batch, and adds up the counts in `summary`. The findings are
 * collected only if `summary` has an array named "findings". */
MUST_USE bool reconcile_run_batches(struct cli *cli, const char *path, json_t *summary,
                                    struct err *e);

/* Tells the server how a maintenance run has ended, so that it can raise an alert. A `problem` of
 * NULL means success. */
void maintenance_run_report(struct cli *cli, const char *maintenance_run, const char *problem);
