/* Gives the files of a copy of iCloud Photos what its CSV files say about them.
 *
 * Each part of the copy has a folder of files with their "Photo Details.csv". One part also has a
 * list of names for each album, which covers all parts. */
#pragma once

#include "cmd/import/item.h"

/* Whether the item's name or folder says that it is one of those lists. */
bool icloud_expects_list(const struct item *item);

/* Sets the `details` of the files that are listed, and the fate of each list. */
void icloud_apply(struct inventory *inventory);
