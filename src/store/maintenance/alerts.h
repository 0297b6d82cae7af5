/* Stores which alerts have been sent, so that a restart neither repeats an alert nor forgets
 * one. */
#pragma once

#include "model/alert.h"
#include "store/db/db.h"

/* Loads up to `most` states, the raised alerts first. */
MUST_USE bool alerts_load(struct db *db, struct alert_state *states, size_t most, size_t *count,
                          struct err *e);
MUST_USE bool alerts_save(struct db *db, const struct alert_state *state, struct err *e);
