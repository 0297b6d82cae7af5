/* Reading the outbox: an event is known by its id, and ordered by its sequence. */
#pragma once

#include "store/db/db.h"
#include "store/queue/inbox.h"

/* The JSON envelope, as text. */
MUST_USE bool events_find_envelope(struct db *db, const char *event_id, const char **envelope,
                                   struct err *e);

MUST_USE bool events_find_sequence(struct db *db, int64_t owner_key, const char *event_id,
                                   int64_t *sequence, struct err *e);
MUST_USE bool events_last_sequence(struct db *db, int64_t owner_key, int64_t *sequence,
                                   struct err *e);

struct listed_event {
    int64_t sequence;
    const char *envelope;
};

/* The owner's public events after that one, oldest first. */
MUST_USE bool events_list(struct db *db, int64_t owner_key, int64_t after,
                          struct listed_event *list, size_t most, size_t *count, struct err *e);

/* Whether the row's consumer has taken a later event of the same owner since this row last failed.
 */
MUST_USE bool events_was_overtaken(struct db *db, const struct inbox_row *row, bool *was_overtaken,
                                   struct err *e);
