/* `restore` with --photo, --album or --user: brings those back into a library that exists, as a
 * client of its routes. */
#pragma once

#include "cmd/cli/cli.h"

command_fn restore_items_run;
