/* Domain events, appended in the transaction of the change that they report. */
#pragma once

#include "model/version.h"
#include "store/db.h"

/* Takes the payload. Correlation and causation come from the step's cause. */
MUST_USE bool outbox_append(struct db *db, enum event_type type, const struct version *subject,
                            json_t *payload, struct err *e);
