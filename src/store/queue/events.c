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

/* The sequences that a listener hears, among those for which `test` holds. Each part reads an index
 * in order, so SQLite merges them without sorting. LISTENER gives ?1 to ?3. */
#define AUDIENCE(name, key, test) \
    " UNION SELECT sequence FROM event_audiences" \
    " WHERE audience = '" name "' AND audience_key = " key " AND sequence " test
#define HEARD(test) \
    "SELECT sequence FROM outbox WHERE owner_key = ?1 AND " EVENT_IS_PUBLIC \
    " AND " EVENT_IS_NO_CHANGE " AND sequence " test AUDIENCE("account", "?1", test) \
        AUDIENCE("browsers", "?2", test) AUDIENCE("admins", "?3", test) \
            AUDIENCE("accounts", "0", test)
#define LISTENER(listener) \
    INT((listener).user_key), INT_IF((listener).is_browser, (listener).user_key), \
        INT_IF((listener).is_admin, 0)

bool events_find_sequence(struct db *db, struct listener listener, const char *event_id,
                          int64_t *sequence, struct err *e) {
    int64_t found = 0;
    return query_key(QUERY(db, "SELECT sequence FROM outbox WHERE event_id = ?", TEXT(event_id)),
                     NO_SUCH_EVENT, &found, e) &&
           query_key(QUERY(db, HEARD("= ?4") " ORDER BY 1", LISTENER(listener), INT(found)),
                     NO_SUCH_EVENT, sequence, e);
}

bool events_last_sequence(struct db *db, struct listener listener, int64_t *sequence,
                          struct err *e) {
    return query_int(QUERY(db, HEARD("> 0") " ORDER BY 1 DESC", LISTENER(listener)), sequence, e);
}

bool events_list(struct db *db, struct listener listener, int64_t after, struct listed_event *list,
                 size_t most, size_t *count, struct err *e) {
    struct query q = QUERY(db, HEARD("> ?4") " ORDER BY 1", LISTENER(listener), INT(after));
    for (*count = 0; *count < most && query_next(&q); ++*count) list[*count].sequence = col_int(&q);
    if (!query_close(&q, e)) return false;

    for (struct listed_event *event = list; event < list + *count; event++) {
        q = QUERY(db, "SELECT envelope FROM envelopes WHERE sequence = ?", INT(event->sequence));
        if (query_next(&q)) event->envelope = col_text(&q);
        if (!query_close(&q, e)) return false;
    }
    return true;
}

#define LAST_FOR(name, key) \
    "coalesce((SELECT max(sequence) FROM event_audiences" \
    " WHERE audience = '" name "' AND audience_key = " key "), 0)"

bool events_last_for_visitor(struct db *db, const struct viewer *visitor, int64_t *sequence,
                             struct err *e) {
    const struct share *link = visitor->link;
    /* clang-format off */
    return query_int(QUERY(db, "SELECT max(" LAST_FOR("link", "?") ", " LAST_FOR("album", "?") ", "
                                             LAST_FOR("guest", "?") ", " LAST_FOR("uploaders", "?") ")",
                           INT(link->key), INT_IF(link->allows_view, link->album_key),
                           INT(visitor->guest.key), INT_IF(link->allows_upload, 0)),
                     sequence, e);
    /* clang-format on */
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
