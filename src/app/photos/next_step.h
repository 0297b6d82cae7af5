/* What must happen next to a version, and who must do it, for `explain`. */
#pragma once

#include "model/settings/settings.h"
#include "model/version.h"
#include "store/db/db.h"

struct next_step {
    const char *actor; /* NULL: nothing more is due */
    const char *action;
    int64_t at_ms; /* 0 where no time is set */
};

MUST_USE bool next_step_find(struct db *db, const struct settings *settings,
                             const struct version *v, struct next_step *next, struct err *e);

/* Whether the version waits for a scan or a render in a lane that an admin has paused. */
MUST_USE bool next_step_is_paused(struct db *db, const struct version *v, bool *is, struct err *e);
