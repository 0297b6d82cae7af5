/* The replica's line in `status`. */
#pragma once

#include "cmd/cli/cli.h"

void replica_print_summary(struct cli *cli, json_t *replica);
