/* Records how the last `backup` and the last `fsck` ended, so that a failed run raises an alert. */
#pragma once

#include "app/library.h"

enum maintenance_run { MAINTENANCE_BACKUP, MAINTENANCE_FSCK, MAINTENANCE_COUNT };
extern const char *const maintenance_run_names[MAINTENANCE_COUNT];

/* Records the outcome of a run: its problem, or NULL for success. The problem goes into a file,
 * because it may be that the database is damaged, and because fsck must not write to the database
 * without --repair. Blocks on the disk. */
MUST_USE bool maintenance_keep_problem(struct library *library,
                                       enum maintenance_run maintenance_run, const char *problem,
                                       struct err *e);

/* A backup pins the files while it runs. One that has begun and not ended, and whose pin is gone,
 * was cut off. */
MUST_USE bool maintenance_begin_backup(struct db *db, struct err *e);
MUST_USE bool maintenance_end_backup(struct db *db, const char *problem, struct err *e);

/* Each gives a sentence for the operator, or NULL if all is well. */
const char *maintenance_last_problem(struct arena *a, const struct settings *settings,
                                     enum maintenance_run maintenance_run);
MUST_USE bool maintenance_backup_problem(struct db *db, const struct settings *settings,
                                         struct blobs *blobs, const char **problem, struct err *e);

/* Gives 0 if no backup has ever succeeded. */
MUST_USE bool maintenance_last_good_backup(struct db *db, int64_t *wall_ms, struct err *e);
