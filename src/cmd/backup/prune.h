/* Removes old snapshots and unneeded files from a backup folder. The caller must hold the folder's
 * lock. Nothing is removed unless every snapshot that stays can be read. */
#pragma once

#include "cmd/backup/repo.h"
#include "model/retention.h"

struct prune_result {
    size_t kept;
    size_t removed;
    const char **ahead; /* kept since the library does not descend from them; ends with NULL */
};

/* Removes the snapshots that the policy does not keep, and then the files that no other needs.
 * `library` is the lineage of the snapshot that was just taken. */
MUST_USE bool prune_snapshots(struct arena *a, const char *repo, const struct retention *policy,
                              const struct lineage *library, struct prune_result *result,
                              struct err *e);

/* Removes only the files that no snapshot needs, and that `next` does not list. */
MUST_USE bool prune_files(const char *repo, const struct copy_contents *next, struct err *e);
