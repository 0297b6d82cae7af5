/* Finds all that there is to import before anything is sent, since a photo and its sidecar may be
 * in different parts. It reads the JSON files, and nothing of any other. */
#pragma once

#include "cmd/cli/cli.h"
#include "cmd/import/item.h"

/* A folder, an archive or a file. It fails only if that path is not there; whatever else cannot be
 * read becomes an item that says so. */
MUST_USE bool inventory_add(struct inventory *inventory, const struct cli *cli, const char *path,
                            struct err *e);
