/* Where the settings come from. Later wins: default, file, environment, flag. */
#pragma once

#include "cmd/cli/cli.h"

#define SYSTEM_CONFIG "/etc/sleetgarden/sleetgarden.conf"

/* Also settles the data folder's path, and every setting that is left to the machine. */
MUST_USE bool config_load(struct cli *cli, struct err *e);

const char *config_file(const struct cli *cli); /* Its path, or NULL if there is none. */
