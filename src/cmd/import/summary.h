/* What an import prints at its end. */
#pragma once

#include "cmd/cli/cli.h"
#include "cmd/import/item.h"

/* Also sets the exit status, if any item has a fault. */
void summary_print_import(struct cli *cli, const struct inventory *inventory, int64_t unscanned);

/* Also sets the exit status, unless files were found and all of them are safely stored. */
void summary_print_verify(struct cli *cli, const struct inventory *inventory);
