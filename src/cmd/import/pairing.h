/* Decides what each item is: which sidecar describes it, which album its folder stands for, and
 * whether it is a photo at all. Afterwards only the items that should be sent are FATE_OPEN. */
#pragma once

#include "cmd/import/item.h"

struct pairing_options {
    bool albums_from_folders;
    bool takes_all; /* also files that are not named like pictures or videos */
};

void pairing_run(struct inventory *inventory, struct pairing_options options);
