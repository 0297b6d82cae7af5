/* Reads a password from the user. It is never a command-line argument, which other users could
 * see. */
#pragma once

#include "cmd/cli/cli.h"

/* Reads standard input with --password-stdin, and otherwise asks twice on the terminal, without
 * echo. With neither, *password is NULL. */
MUST_USE bool password_input(struct cli *cli, const char **password, struct err *e);
