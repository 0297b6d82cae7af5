#include "app/webhooks.h"

#include "base/id.h"
#include "publish/publisher.h"
#include "store/audit.h"

bool webhook_add(struct db *db, struct webhook *webhook, struct err *e) {
    struct arena *arena = db_arena(db);
    struct webhook_list others;
    if (!publisher_check_url(ADAPTER_WEBHOOK, webhook->url, e) || !webhooks_list(db, &others, e))
        return false;
    if (others.count == WEBHOOKS_MAX) {
        return fail(e, ERR_CONFLICT, "There are %d webhooks, which is the limit. Remove one first.",
                    WEBHOOKS_MAX);
    }
    webhook->id = id_new(arena);
    webhook->secret = webhook_secret_new(arena);
    return webhooks_insert(db, webhook, e) &&
           audit_add(db, "webhook.add", webhook->id, publisher_redact_url(arena, webhook->url), e);
}

bool webhook_remove(struct db *db, const char *id, struct err *e) {
    struct webhook webhook;
    return webhooks_find(db, id, &webhook, e) && webhooks_delete(db, id, e) &&
           audit_add(db, "webhook.remove", id, publisher_redact_url(db_arena(db), webhook.url), e);
}
