/* What is worth paging the operator for, and how to say it. */
#pragma once

#include "app/health.h"
#include "app/library.h"
#include "model/alert.h"

#define TROUBLES_MAX (9 + LANES_MAX)

struct trouble {
    struct condition condition;
    const char *title;
    const char *text;   /* the cause, and where the cure is written */
    const char *relief; /* for when it is over */
};

struct troubles {
    struct trouble items[TROUBLES_MAX];
    size_t count;
};

/* Lists those that hold and those that do not; one that cannot be told yet is left out. */
MUST_USE bool troubles_find(struct db *db, struct library *library, const struct health *health,
                            struct troubles *troubles, struct err *e);
