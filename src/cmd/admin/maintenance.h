/* What other commands share with `reconcile` and `fsck`. */
#pragma once

#include "cmd/cli/cli.h"

/* Adds up the passes of that route in `summary`; the findings only if it has such an array. */
MUST_USE bool care_run_passes(struct cli *cli, const char *path, json_t *summary, struct err *e);

/* Tells the server how a chore has ended, so that it can raise an alert. NULL is success. */
void care_record(struct cli *cli, const char *chore, const char *problem);
