/* `import --verify`: decides for each item whether its source may be wiped. The answer is no,
 * unless the library has checked a stored copy of it, or it holds nothing that the library would
 * keep. */
#pragma once

#include "cmd/import/item.h"

/* Call this after pairing_run. It makes every file that must be checked FATE_OPEN, even one that an
 * import would leave out, and gives FATE_FAULT to any that cannot be checked. */
void verify_choose(struct inventory *inventory);

/* Adds a fault for a PATH under which there is no file to check, such as an empty mount point.
 * `previous` was the inventory's last item, or NULL, before that PATH was added. */
void verify_require_files(struct inventory *inventory, const struct item *previous,
                          const char *path);

/* Records the library's answer about a file's hash. See api/ingest/imports.c for the states. */
void verify_take_answer(struct inventory *inventory, struct item *item, const char *state,
                        const char *why);
