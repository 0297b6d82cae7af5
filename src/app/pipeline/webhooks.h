/* Setting up webhooks. Each change is audited. */
#pragma once

#include "store/queue/webhooks.h"

/* The URL as it may be shown: without its password, its query, and any part of its path that is
 * long enough to be a token. */
const char *webhook_shown_url(struct arena *a, const char *url);

/* Takes the URL and the events from `webhook` and fills in the rest. It gets events from now on. */
MUST_USE bool webhook_add(struct db *db, struct webhook *webhook, struct err *e);
MUST_USE bool webhook_remove(struct db *db, const char *id, struct err *e);
