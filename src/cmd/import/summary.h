/* What an import prints at its end. */
#pragma once

#include "cmd/cli.h"
#include "cmd/import/item.h"

/* Also sets the exit status, if any item has a fault. */
void summary_print(struct cli *cli, const struct inventory *inventory, bool is_of_verify,
                   int64_t unscanned);
