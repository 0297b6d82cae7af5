/* Reading the outbox: an event is known by its id, and ordered by its sequence. */
#pragma once

#include "model/share.h"
#include "store/db/db.h"
#include "store/queue/inbox.h"

/* The JSON envelope, as text. */
MUST_USE bool events_find_envelope(struct db *db, const char *event_id, const char **envelope,
                                   struct err *e);

/* An account hears the events of its own uploads and issues, and the changes that were noted for
 * it. Some changes are for browsers or admins only, so its credential matters too. */
struct listener {
    int64_t user_key;
    bool is_browser;
    bool is_admin;
};

MUST_USE bool events_find_sequence(struct db *db, struct listener listener, const char *event_id,
                                   int64_t *sequence, struct err *e);
MUST_USE bool events_last_sequence(struct db *db, struct listener listener, int64_t *sequence,
                                   struct err *e);

struct listed_event {
    int64_t sequence;
    const char *envelope;
};

/* The listener's events after that one, oldest first. */
MUST_USE bool events_list(struct db *db, struct listener listener, int64_t after,
                          struct listed_event *list, size_t most, size_t *count, struct err *e);

/* The last change that concerns this visitor of a link, or 0. It is never sent to them. */
MUST_USE bool events_last_for_visitor(struct db *db, const struct viewer *visitor,
                                      int64_t *sequence, struct err *e);

/* Whether the row's consumer has taken a later event of the same owner since this row last failed.
 */
MUST_USE bool events_was_overtaken(struct db *db, const struct inbox_row *row, bool *was_overtaken,
                                   struct err *e);
