/* Domain events, appended in the transaction of the change that they report. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Takes the payload. Correlation and causation come from the step's cause. */
MUST_USE bool outbox_append(struct db *db, enum event_type type, const struct version *subject,
                            json_t *payload, struct err *e);

/* For an event whose id says that it is the same as one that may have come before. */
MUST_USE bool outbox_has(struct db *db, const char *event_id, bool *has, struct err *e);
MUST_USE bool outbox_append_as(struct db *db, const char *event_id, enum event_type type,
                               const struct version *subject, json_t *payload, struct err *e);
