#include "store/queue/events.h"

#include "store/db/query.h"

#define NO_SUCH_EVENT "There is no event with that id. Events are kept for 30 days."

bool events_find_envelope(struct db *db, const char *event_id, const char **envelope,
                          struct err *e) {
    struct query q =
        QUERY(db, "SELECT envelope FROM outbox JOIN envelopes USING (sequence) WHERE event_id = ?",
              TEXT(event_id));
    if (query_next(&q)) *envelope = col_text(&q);
    return query_close_one(&q, NO_SUCH_EVENT, e);
}

bool events_find_sequence(struct db *db, int64_t owner_key, const char *event_id, int64_t *sequence,
                          struct err *e) {
    struct query q = QUERY(db, "SELECT sequence FROM outbox WHERE event_id = ? AND owner_key = ?",
                           TEXT(event_id), INT(owner_key));
    if (query_next(&q)) *sequence = col_int(&q);
    return query_close_one(&q, NO_SUCH_EVENT, e);
}

bool events_last_sequence(struct db *db, int64_t owner_key, int64_t *sequence, struct err *e) {
    return query_int(
        QUERY(db, "SELECT max(sequence) FROM outbox WHERE owner_key = ? AND " EVENT_IS_PUBLIC,
              INT(owner_key)),
        sequence, e);
}

bool events_list(struct db *db, int64_t owner_key, int64_t after, struct listed_event *list,
                 size_t most, size_t *count, struct err *e) {
    struct query q =
        QUERY(db,
              "SELECT sequence, (SELECT envelope FROM envelopes WHERE sequence = o.sequence)"
              " FROM outbox o INDEXED BY outbox_by_owner"
              " WHERE owner_key = ? AND sequence > ? AND " EVENT_IS_PUBLIC " ORDER BY sequence",
              INT(owner_key), INT(after));
    for (*count = 0; *count < most && query_next(&q); ++*count) {
        list[*count].sequence = col_int(&q);
        list[*count].envelope = col_text(&q);
    }
    return query_close(&q, e);
}

bool events_was_overtaken(struct db *db, const struct inbox_row *row, bool *was_overtaken,
                          struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM inbox later CROSS JOIN attempts ON inbox_key = later.key"
              " WHERE later.key > ?1 AND consumer = ?2 AND owner_key = ?3 AND outcome = 'succeeded'"
              " AND attempts.key > (SELECT coalesce(max(own.key), 0) FROM attempts own"
              "                     WHERE own.inbox_key = ?1 AND own.outcome = 'failed')",
              INT(row->key), TEXT(row->consumer), INT(row->owner_key)),
        was_overtaken, e);
}
