#include "app/pipeline/webhooks.h"

#include <string.h>

#include "base/id.h"
#include "base/text.h"
#include "publish/publisher.h"
#include "publish/url.h"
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

static bool is_taken(const struct webhook_list *others, const char *name) {
    for (size_t i = 0; i < others->count; i++) {
        if (text_equal(others->items[i].name, name)) return true;
    }
    return false;
}

/* The name goes into alerts, so it has nothing of the path, where secrets often are. */
static const char *new_name(struct arena *a, const char *address,
                            const struct webhook_list *others) {
    struct url url;
    const char *host = url_parse(a, address, &url) ? text_repair(a, url.authority, SIZE_MAX) : "";
    const char *name = host;
    for (int number = 2; is_taken(others, name); number++)
        name = arena_printf(a, "%s-%d", host, number);
    return name;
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
    webhook->name = new_name(arena, webhook->url, &others);
    webhook->secret = webhook_secret_new(arena);
    return webhooks_insert(db, webhook, e) &&
           audit_add(db, "webhook.add", webhook->id, webhook_shown_url(arena, webhook->url), e);
}

bool webhook_remove(struct db *db, const char *id, struct err *e) {
    struct webhook webhook;
    return webhooks_find(db, id, &webhook, e) &&
           audit_add(db, "webhook.remove", webhook.id, webhook_shown_url(db_arena(db), webhook.url),
                     e) &&
           webhooks_delete(db, webhook.id, e);
}
