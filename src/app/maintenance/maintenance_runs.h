/* The commands that timers run, and how each has last ended. */
#pragma once

#include "app/library.h"

enum chore { CHORE_BACKUP, CHORE_FSCK, CHORE_COUNT };
extern const char *const chore_names[CHORE_COUNT];

/* NULL is success. A problem is kept in a file, since it may be that the database is damaged, and
 * fsck must not write to it unasked. Blocks on the disk. */
MUST_USE bool chore_keep_problem(struct library *library, enum chore chore, const char *problem,
                                 struct err *e);

/* Once its pin has gone, a backup that has begun and not ended was cut off. */
MUST_USE bool chore_begin_backup(struct db *db, struct err *e);
MUST_USE bool chore_end_backup(struct db *db, const char *problem, struct err *e);

/* Each gives a sentence for the operator, or NULL if all is well. */
const char *chore_last_problem(struct arena *a, const struct settings *settings, enum chore chore);
MUST_USE bool chore_backup_problem(struct db *db, const struct settings *settings,
                                   struct blobs *blobs, const char **problem, struct err *e);

MUST_USE bool chore_last_good_backup(struct db *db, int64_t *wall_ms, struct err *e); /* Or 0. */
