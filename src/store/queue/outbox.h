/* Domain events, appended in the transaction of the change that they report. */
#pragma once

#include "model/consumer.h"
#include "model/version.h"
#include "store/db/db.h"

/* Each takes over the payload. The correlation and causation ids come from the step's cause. */
MUST_USE bool outbox_append(struct db *db, enum event_type type, const struct version *subject,
                            json_t *payload, struct err *e);
MUST_USE bool outbox_append_request(struct db *db, enum consumer_id stage,
                                    const struct version *subject, json_t *payload, struct err *e);

/* For a caller that chooses the event's id, so that it can tell a repeat by outbox_has. */
MUST_USE bool outbox_append_as(struct db *db, const char *event_id, enum event_type type,
                               const struct version *subject, json_t *payload, struct err *e);
MUST_USE bool outbox_has(struct db *db, const char *event_id, bool *has, struct err *e);
