/* The conditions that the rows must always meet, which `fsck` checks. Each check reads whole
 * tables. */
#pragma once

#include "store/db/db.h"

struct invariant {
    const char *name;
    const char *breaches; /* SQL that gives a line of text for each row that breaks the condition */
    const char *repair;   /* SQL, or NULL if only a person can repair it */
    const char *advice;   /* for that person */

    /* For a condition that SQL cannot test. `breaches` then runs only if this finds it broken. */
    bool (*is_broken)(struct db *db, bool *is_broken, struct err *e);
};
extern const struct invariant invariants[]; /* Ends with a NULL name. */

MUST_USE bool invariant_check(struct db *db, const struct invariant *invariant,
                              const char **breaches, size_t most, size_t *count, struct err *e);
MUST_USE bool invariant_repair(struct db *db, const struct invariant *invariant, struct err *e);
