/* WebDAV's paths count against their owner's quota, beside the files. Folders, empty files and
 * duplicates store no bytes, but each takes room in the database. */
#pragma once

#include "app/library.h"

/* Paths are free up to this cost, so that a file that just fits the quota can be sent by WebDAV. */
#define PATH_QUOTA_FREE_BYTES (64 * KIB)

/* How much of the quota the owner's paths use. */
MUST_USE bool path_quota_used(struct db *db, int64_t owner_key, int64_t *bytes, struct err *e);

/* For the end of a write step, which is undone if it fails. If the paths now use more than
 * `used_before`, it fails with ERR_QUOTA past the quota, and with ERR_FULL below min_free. */
MUST_USE bool path_quota_check_growth(struct db *db, struct library *library, int64_t owner_key,
                                      int64_t used_before, struct err *e);
