/* Queries for telling whether the stored files and the database still belong together. */
#pragma once

#include "model/version.h"
#include "store/photos/files.h"

/* Both list the keys of up to `most` different files that should exist. They leave out files that
 * are known to be lost, and those of blocked versions, which cannot be marked as lost. The
 * originals are picked evenly from the oldest upload to the newest. */
MUST_USE bool losses_sample_originals(struct db *db, size_t most, struct key_list *list,
                                      struct err *e);
MUST_USE bool losses_sample_quarantine(struct db *db, size_t most, struct key_list *list,
                                       struct err *e);
MUST_USE bool losses_has_blocked_in_quarantine(struct db *db, bool *has, struct err *e);

/* These count and list the versions whose file is known to be lost. */
MUST_USE bool losses_count(struct db *db, int64_t *count, struct err *e);
MUST_USE bool losses_list_after(struct db *db, int64_t key, struct version_list *list,
                                struct err *e);

/* The versions that are stored in the same file as this one and are not marked as lost. */
MUST_USE bool losses_list_unmarked_sharers(struct db *db, const struct version *v,
                                           struct version_list *list, struct err *e);

/* The number of the newest event that there has ever been. It only grows. */
MUST_USE bool losses_last_event(struct db *db, int64_t *sequence, struct err *e);

MUST_USE bool losses_has_tables(struct db *db, bool *has, struct err *e);

/* Turns each pending removal of an uploaded file into a move to lost+found. */
MUST_USE bool losses_distrust_tombstones(struct db *db, struct err *e);
