/* The commands that timers run, and how each has last ended. */
#pragma once

#include "app/library.h"

enum chore { CHORE_BACKUP, CHORE_FSCK, CHORE_COUNT };
extern const char *const chore_names[CHORE_COUNT];

/* For one that pins the files: once the pin has gone, a chore that has not ended was cut off. */
MUST_USE bool chore_begin(struct db *db, enum chore chore, struct err *e);
MUST_USE bool chore_end(struct db *db, enum chore chore, const char *problem, struct err *e);

/* A sentence for the operator, or NULL if all is well. */
MUST_USE bool chore_complaint(struct db *db, struct library *library, enum chore chore,
                              const char **complaint, struct err *e);
