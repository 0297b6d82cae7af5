/* The commands that timers run, and how each has last ended. */
#pragma once

#include "app/library.h"

enum maintenance_run { MAINTENANCE_BACKUP, MAINTENANCE_FSCK, MAINTENANCE_COUNT };
extern const char *const maintenance_run_names[MAINTENANCE_COUNT];

/* NULL is success. A problem is kept in a file, since it may be that the database is damaged, and
 * fsck must not write to it unasked. Blocks on the disk. */
MUST_USE bool maintenance_keep_problem(struct library *library,
                                       enum maintenance_run maintenance_run, const char *problem,
                                       struct err *e);

/* Once its pin has gone, a backup that has begun and not ended was cut off. */
MUST_USE bool maintenance_begin_backup(struct db *db, struct err *e);
MUST_USE bool maintenance_end_backup(struct db *db, const char *problem, struct err *e);

/* Each gives a sentence for the operator, or NULL if all is well. */
const char *maintenance_last_problem(struct arena *a, const struct settings *settings,
                                     enum maintenance_run maintenance_run);
MUST_USE bool maintenance_backup_problem(struct db *db, const struct settings *settings,
                                         struct blobs *blobs, const char **problem, struct err *e);

MUST_USE bool maintenance_last_good_backup(struct db *db, int64_t *wall_ms,
                                           struct err *e); /* Or 0. */
