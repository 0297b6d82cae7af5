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

/* A sentence for the operator, or NULL if all is well. */
MUST_USE bool chore_complaint(struct db *db, struct library *library, enum chore chore,
                              const char **complaint, struct err *e);
