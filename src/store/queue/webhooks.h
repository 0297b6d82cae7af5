/* The table of webhooks: where each sends events, which types, and with what secret. */
#pragma once

#include "model/consumer.h"
#include "store/db/db.h"

struct webhook {
    const char *id;
    const char *name; /* its host, with a number if another webhook has the same */
    const char *url;
    const char *secret;
    const char *events; /* a JSON array of types, or NULL for all */
    int64_t created_ms;
};

struct webhook_list {
    struct webhook items[WEBHOOKS_MAX];
    size_t count;
};

MUST_USE bool webhooks_insert(struct db *db, struct webhook *webhook, struct err *e);

/* Takes its id or its name. */
MUST_USE bool webhooks_find(struct db *db, const char *id, struct webhook *webhook, struct err *e);
MUST_USE bool webhooks_list(struct db *db, struct webhook_list *list, struct err *e);

/* Also deletes its undelivered events, its dead letters and its pause. */
MUST_USE bool webhooks_delete(struct db *db, const char *id, struct err *e);
