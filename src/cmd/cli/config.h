/* Loads the settings. Each source overrides those before it: the defaults, the config file, the
 * environment, and the flags. */
#pragma once

#include "cmd/cli/cli.h"

#define SYSTEM_CONFIG "/etc/sleetgarden/sleetgarden.conf"

/* Also makes the data folder's path absolute, and gives each `auto` setting its value for this
 * machine. */
MUST_USE bool config_load(struct cli *cli, struct err *e);

const char *config_file(const struct cli *cli); /* Its path, or NULL if there is none. */
