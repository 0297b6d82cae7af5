#include "store/queue/outbox.h"

#include <stdlib.h>

#include "base/id.h"
#include "store/db/query.h"

static bool append(struct db *db, const char *event_id, const char *type,
                   const struct version *subject, json_t *payload, struct err *e) {
    const struct cause *cause = db_cause(db);
    char *text = json_dumps(payload, JSON_COMPACT);
    bool ok = RUN(db, e,
                  "INSERT INTO outbox (event_id, type, owner_key, owner_id, version_key,"
                  " correlation_id, causation_id, payload, occurred_ms, occurred_steady)"
                  " VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?)",
                  TEXT(event_id), TEXT(type), INT(subject->photo.owner_key),
                  TEXT(subject->photo.owner_id), INT(subject->key), TEXT(cause->correlation_id),
                  TEXT(cause->causation_id), TEXT(text), NOW(db), STEADY(db));
    free(text);
    json_decref(payload);
    return ok;
}

bool outbox_append(struct db *db, enum event_type type, const struct version *subject,
                   json_t *payload, struct err *e) {
    return outbox_append_as(db, id_new(db_arena(db)), type, subject, payload, e);
}

bool outbox_append_request(struct db *db, enum consumer_id stage, const struct version *subject,
                           json_t *payload, struct err *e) {
    return append(db, id_new(db_arena(db)), consumers[stage].event, subject, payload, e);
}

bool outbox_append_as(struct db *db, const char *event_id, enum event_type type,
                      const struct version *subject, json_t *payload, struct err *e) {
    return append(db, event_id, event_type_names[type], subject, payload, e);
}

bool outbox_has(struct db *db, const char *event_id, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM outbox WHERE event_id = ?", TEXT(event_id)), has,
                        e);
}
