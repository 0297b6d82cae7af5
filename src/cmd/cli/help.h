/* --help: for one command, for a group such as `user`, or for everything. */
#pragma once

#include "cmd/cli/cli.h"

#define HELP_SYNOPSIS "[--data DIR] [--config FILE] [--set KEY=VALUE]... COMMAND [--json]"

void help_print(const struct cli *cli);
