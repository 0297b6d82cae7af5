/* Turns the notes of store/queue/changes.h into events. */
#pragma once

#include "store/db/db.h"

/* Appends an event for each subject that has a note that is due. The writer calls it before every
 * commit. */
MUST_USE bool change_events_append(struct db *db, struct err *e);

/* For the changes that time alone brings: notes the links that have expired, and appends what is
 * due. *wait_ms is the time until it must be called again, or -1 if only a commit can bring that
 * about. */
MUST_USE bool change_events_tick(struct db *db, int64_t *wait_ms, struct err *e);
