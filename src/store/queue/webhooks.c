#include "store/queue/webhooks.h"

#include "store/db/query.h"

#define SELECT_WEBHOOK "SELECT id, name, url, secret, events, created_ms FROM webhooks"

bool webhooks_insert(struct db *db, struct webhook *w, struct err *e) {
    w->created_ms = db_now_ms(db);
    return RUN(db, e,
               "INSERT INTO webhooks (id, name, url, secret, events, created_ms)"
               " VALUES (?, ?, ?, ?, ?, ?)",
               TEXT(w->id), TEXT(w->name), TEXT(w->url), TEXT(w->secret), TEXT(w->events), NOW(db));
}

static void col_webhook(struct query *q, struct webhook *w) {
    w->id = col_text(q);
    w->name = col_text(q);
    w->url = col_text(q);
    w->secret = col_text(q);
    w->events = col_text(q);
    w->created_ms = col_int(q);
}

bool webhooks_find(struct db *db, const char *id, struct webhook *webhook, struct err *e) {
    struct query q = QUERY(db, SELECT_WEBHOOK " WHERE ? IN (id, name)", TEXT(id));
    if (query_next(&q)) col_webhook(&q, webhook);
    return query_close_one(
        &q, "There is no webhook with that id or name. `sleetgarden webhook list` shows them.", e);
}

bool webhooks_list(struct db *db, struct webhook_list *list, struct err *e) {
    struct query q = QUERY(db, SELECT_WEBHOOK " ORDER BY key");
    for (list->count = 0; list->count < WEBHOOKS_MAX && query_next(&q); list->count++) {
        col_webhook(&q, &list->items[list->count]);
    }
    return query_close(&q, e);
}

bool webhooks_delete(struct db *db, const char *id, struct err *e) {
    return RUN(db, e, "DELETE FROM webhooks WHERE id = ?", TEXT(id)) &&
           RUN(db, e,
               "DELETE FROM inbox WHERE version_key IS NULL"
               " AND consumer = '" WEBHOOK_PREFIX "' || ?",
               TEXT(id)) &&
           RUN(db, e, "DELETE FROM alerts WHERE name GLOB '*:" WEBHOOK_PREFIX "' || ?", TEXT(id)) &&
           RUN(db, e, "DELETE FROM pauses WHERE name = '" WEBHOOK_PREFIX "' || ?", TEXT(id));
}
