/* What other commands share with `reconcile` and `fsck`. */
#pragma once

#include "cmd/cli/cli.h"

/* Adds up the passes of that route in `summary`; the findings only if it has such an array. */
MUST_USE bool reconcile_run_batches(struct cli *cli, const char *path, json_t *summary,
                                    struct err *e);

/* Tells the server how a chore has ended, so that it can raise an alert. NULL is success. */
void maintenance_run_report(struct cli *cli, const char *maintenance_run, const char *problem);
