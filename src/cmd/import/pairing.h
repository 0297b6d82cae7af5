/* Decides what each item is: which sidecar speaks of it, which album its folder is, and whether it
 * is a photo at all. Afterwards only what should be sent is FATE_OPEN. */
#pragma once

#include "cmd/import/item.h"

struct pairing_options {
    bool albums_from_folders;
    bool takes_all; /* whatever their names */
};

void pairing_run(struct inventory *inventory, struct pairing_options options);
