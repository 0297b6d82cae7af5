#include "app/pipeline/webhooks.h"

#include <string.h>

#include "base/id.h"
#include "publish/publisher.h"
#include "store/accounts/audit.h"

#define TOKEN_MIN_BYTES 16

const char *webhook_shown_url(struct arena *a, const char *url) {
    char *rest = publisher_redact_url(a, url);
    const char *shown = strsep(&rest, "/");
    for (int slashes = 1; rest; slashes++) {
        const char *part = strsep(&rest, "/");
        bool may_be_token = slashes > 2 && strlen(part) >= TOKEN_MIN_BYTES;
        shown = arena_printf(a, "%s/%s", shown, may_be_token ? "***" : part);
    }
    return shown;
}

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
           audit_add(db, "webhook.add", webhook->id, webhook_shown_url(arena, webhook->url), e);
}

bool webhook_remove(struct db *db, const char *id, struct err *e) {
    struct webhook webhook;
    return webhooks_find(db, id, &webhook, e) && webhooks_delete(db, id, e) &&
           audit_add(db, "webhook.remove", id, webhook_shown_url(db_arena(db), webhook.url), e);
}
