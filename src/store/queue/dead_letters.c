#include "store/queue/dead_letters.h"

#include "store/db/query.h"
#include "store/maintenance/names.h"
#include "store/queue/changes.h"

#define NO_SUCH_LETTER "There is no dead letter with that id. `sleetgarden dlq list` shows them."
#define LETTER_JSON \
    "json_object('id', d.id, 'state', d.state, 'consumer', consumer," \
    " 'consumerLabel', coalesce((SELECT '" WEBHOOK_PREFIX "' || name FROM webhooks" \
    "   WHERE '" WEBHOOK_PREFIX "' || id = consumer), consumer)," \
    " 'event', json((SELECT envelope FROM envelopes WHERE sequence = event_sequence))," \
    " 'failureClass', failure_class, 'reason', d.reason, 'error', error, 'attempts', d.attempts," \
    " 'firstFailedAt', rfc3339(first_failed_ms), 'lastFailedAt', rfc3339(last_failed_ms)," \
    " 'correlationId', o.correlation_id, 'photoId', p.id, 'storageKey', storage_key," \
    " 'currentStatus', v.status, 'runbook', runbook)" \
    " FROM dead_letters d CROSS JOIN inbox i ON i.key = inbox_key" \
    " CROSS JOIN outbox o ON sequence = event_sequence" \
    " LEFT JOIN versions v ON v.key = o.version_key LEFT JOIN photos p ON p.key = photo_key"

bool dead_letters_insert(struct db *db, const char *id, const struct inbox_row *row,
                         const struct failure *failure, struct err *e) {
    /* A failed delivery of an event about dead letters makes no event, or they would never end. */
    if (row->event_type != EVENT_DEAD_LETTERS_CHANGED &&
        row->event_type != EVENT_DEAD_LETTER_ADDED &&
        !changes_note_for_admins(db, EVENT_DEAD_LETTERS_CHANGED, e)) {
        return false;
    }
    return RUN(db, e,
               "INSERT INTO dead_letters (inbox_key, last_failed_ms, first_failed_ms, id, state,"
               " failure_class, reason, error, runbook, attempts)"
               " VALUES (?1, ?2, coalesce((SELECT min(ended_ms) FROM attempts"
               "                           WHERE inbox_key = ?1 AND outcome = 'failed'), ?2),"
               " ?, 'open', ?, ?, ?, ?, ?)",
               INT(row->key), NOW(db), TEXT(id), TEXT(failure_class_names[failure->class]),
               TEXT(reason_names[failure->reason]), TEXT(failure->detail),
               TEXT(consumer_named(row->consumer)->job_kind == JOB_DELIVERY
                        ? RUNBOOK("receiver-down")
                        : reason_runbook(failure->reason)),
               INT(row->attempts));
}

bool dead_letters_close(struct db *db, int64_t inbox_key, const char *state, struct err *e) {
    bool was_open = false;
    if (!query_exists(QUERY(db,
                            "UPDATE dead_letters SET state = ?"
                            " WHERE inbox_key = ? AND +state = 'open' RETURNING 1",
                            TEXT(state), INT(inbox_key)),
                      &was_open, e)) {
        return false;
    }
    return !was_open || changes_note_for_admins(db, EVENT_DEAD_LETTERS_CHANGED, e);
}

bool dead_letters_find_open(struct db *db, const char *id, int64_t *inbox_key, struct err *e) {
    const char *closed_as = NULL;
    struct query q = QUERY(
        db, "SELECT inbox_key, nullif(state, 'open') FROM dead_letters WHERE id = ?", TEXT(id));
    if (query_next(&q)) {
        *inbox_key = col_int(&q);
        closed_as = col_text(&q);
    }
    return query_close_one(&q, NO_SUCH_LETTER, e) &&
           (!closed_as || fail(e, ERR_CONFLICT, "Dead letter %s is closed: %s.", id, closed_as));
}

bool dead_letters_find_of_job(struct db *db, int64_t inbox_key, const char **id, struct err *e) {
    struct query q = QUERY(
        db, "SELECT id FROM dead_letters WHERE inbox_key = ? AND +state = 'open'", INT(inbox_key));
    *id = query_next(&q) ? col_text(&q) : NULL;
    return query_close_one(&q, "There is no such dead letter.", e);
}

bool dead_letters_find_replayed(struct db *db, const char *id, struct replayed_job *job,
                                struct err *e) {
    struct query q = QUERY(db,
                           "SELECT i.key, i.state = 'done', i.state = 'dead'"
                           " FROM dead_letters d CROSS JOIN inbox i ON i.key = inbox_key"
                           " WHERE d.id = ? AND d.state IN ('replayed', 'obsolete')",
                           TEXT(id));
    if (query_next(&q)) {
        job->inbox_key = col_int(&q);
        job->is_done = col_int(&q);
        job->is_dead = col_int(&q);
    }
    return query_close_one(&q, "No dead letter with that id has been replayed.", e);
}

bool dead_letters_to_json(struct db *db, const char *id, json_t **json, struct err *e) {
    if (!query_json(QUERY(db, "SELECT " LETTER_JSON " WHERE d.id = ?", TEXT(id)), NO_SUCH_LETTER,
                    json, e)) {
        return false;
    }
    bool ok = names_add(db, *json, id, e);
    if (!ok) json_decref(*json);
    return ok;
}

bool dead_letters_list(struct db *db, enum failure_class class, struct page *page, struct err *e) {
    if (!query_page(QUERY(db,
                          "SELECT d.key, " LETTER_JSON " WHERE d.state = 'open' AND d.key > ?"
                          " AND coalesce(failure_class = ?, true) ORDER BY d.key",
                          INT(page->cursor), TEXT(failure_class_names[class])),
                    page, e)) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(page->items); i++) {
        json_t *letter = json_array_get(page->items, i);
        ok = names_add(db, letter, json_string_value(json_object_get(letter, "id")), e);
    }
    if (!ok) json_decref(page->items);
    return ok;
}

bool dead_letters_count(struct db *db, int64_t counts[FAILURE_CLASS_COUNT], struct err *e) {
    struct query q = QUERY(
        db, "SELECT failure_class, count(*) FROM dead_letters WHERE state = 'open' GROUP BY 1");
    while (query_next(&q)) {
        enum failure_class class = COL_NAME(&q, failure_class_names);
        counts[class] = col_int(&q);
    }
    return query_close(&q, e);
}
