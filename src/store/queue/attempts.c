#include "store/queue/attempts.h"

#include "store/db/query.h"

const char *const outcome_names[] = {"succeeded", "failed", "interrupted", "superseded"};

bool attempts_start(struct db *db, struct inbox_row *row, struct err *e) {
    return query_int(
        QUERY(db,
              "INSERT INTO attempts (inbox_key, number, started_ms) VALUES (?1,"
              " (SELECT coalesce(max(number), 0) + 1 FROM attempts WHERE inbox_key = ?1),"
              " ?2) RETURNING key",
              INT(row->key), NOW(db)),
        &row->attempt_key, e);
}

bool attempts_end(struct db *db, const struct inbox_row *row, enum outcome outcome,
                  const struct failure *failure, const char **summary, struct err *e) {
    struct query q =
        QUERY(db,
              "UPDATE attempts SET ended_ms = ?, outcome = ?, failure_class = ?, error = ?"
              " WHERE key = ? RETURNING ? || ' attempt ' || number || ' ' || outcome"
              " || ' after ' || (ended_ms - started_ms) || ' ms'"
              " || coalesce(' (' || failure_class || ')', '') || coalesce(': ' || error, '')",
              NOW(db), TEXT(outcome_names[outcome]),
              TEXT(failure ? failure_class_names[failure->class] : NULL),
              TEXT(failure ? failure->detail : NULL), INT(row->attempt_key), TEXT(row->consumer));
    if (query_next(&q)) *summary = col_text(&q);
    return query_close_one(&q, "the attempt is not on record", e);
}

bool attempts_forget(struct db *db, const struct inbox_row *row, struct err *e) {
    return RUN(db, e, "DELETE FROM attempts WHERE key = ?", INT(row->attempt_key));
}

bool attempts_last_error(struct db *db, int64_t inbox_key, const char **error, struct err *e) {
    struct query q = QUERY(
        db, "SELECT error FROM attempts WHERE inbox_key = ? ORDER BY number DESC", INT(inbox_key));
    *error = query_next(&q) ? col_text(&q) : NULL;
    return query_close(&q, e);
}
