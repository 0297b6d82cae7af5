/* Lists all files to import before anything is sent, since a photo and its sidecar may be in
 * different parts of a Takeout. It reads JSON and CSV files, and the first bytes of files that have
 * no ending. */
#pragma once

#include "cmd/cli/cli.h"
#include "cmd/import/item.h"

/* Adds a folder, an archive or a file. It fails only if that path does not exist. Anything else
 * that cannot be read becomes an item with a fault. */
MUST_USE bool inventory_add(struct inventory *inventory, const struct cli *cli, const char *path,
                            struct err *e);
