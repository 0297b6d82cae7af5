#include "store/maintenance/prune.h"

#include "store/db/query.h"

static bool count_rows(struct query q, int64_t *count, struct err *e) {
    while (query_next(&q)) ++*count;
    return query_close(&q, e);
}

/* An event stays while a job on it is unfinished or can be replayed. */
#define OLD_EVENTS \
    "(SELECT sequence FROM outbox WHERE occurred_steady < ? AND NOT EXISTS (" \
    "   SELECT 1 FROM inbox WHERE event_sequence = sequence AND state != 'done')" \
    " ORDER BY occurred_steady, sequence LIMIT ?)"

bool prune(struct db *db, int64_t most, int64_t *removed, struct err *e) {
    struct arg horizon = INT(db_steady_ms(db) - EVENT_RETENTION_MS);
    *removed = 0;
    return count_rows(QUERY(db,
                            "DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions"
                            " WHERE expires_steady <= ? LIMIT ?) RETURNING 1",
                            STEADY(db), INT(most)),
                      removed, e) &&
           count_rows(QUERY(db,
                            "DELETE FROM secrets WHERE hash IN (SELECT hash FROM secrets"
                            " WHERE expires_steady <= ? LIMIT ?) RETURNING 1",
                            STEADY(db), INT(most)),
                      removed, e) &&
           count_rows(QUERY(db,
                            "DELETE FROM idempotency_keys WHERE rowid IN (SELECT rowid"
                            " FROM idempotency_keys WHERE expires_steady <= ? LIMIT ?) RETURNING 1",
                            STEADY(db), INT(most)),
                      removed, e) &&
           count_rows(QUERY(db,
                            "DELETE FROM empty_graves WHERE storage_key IN (SELECT storage_key"
                            " FROM empty_graves WHERE expires_steady <= ? LIMIT ?) RETURNING 1",
                            STEADY(db), INT(most)),
                      removed, e) &&
           count_rows(QUERY(db,
                            "DELETE FROM inbox WHERE event_sequence IN " OLD_EVENTS " RETURNING 1",
                            horizon, INT(most)),
                      removed, e) &&
           count_rows(QUERY(db, "DELETE FROM outbox WHERE sequence IN " OLD_EVENTS " RETURNING 1",
                            horizon, INT(most)),
                      removed, e);
}
