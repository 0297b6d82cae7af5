/* Asking for a password, which is never an argument: others can read those. */
#pragma once

#include "cmd/cli/cli.h"

/* From standard input with --password-stdin, else twice and unseen from the terminal. With neither,
 * *password stays NULL. */
MUST_USE bool password_input(struct cli *cli, const char **password, struct err *e);
