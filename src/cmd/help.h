/* Words that --help, the man page and the config file share. */
#pragma once

#include "cmd/cli.h"

#define HELP_SYNOPSIS "[--data DIR] [--config FILE] [--set KEY=VALUE]... COMMAND [--json]"

const char *help_of_setting(const struct setting *setting);
