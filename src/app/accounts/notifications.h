/* The rule for which notifications reach their audience. */
#pragma once

#include "store/accounts/notifications.h"

/* Stores the notification that an event has led to, unless it would mislead by now. *is_repeat
 * tells whether that event had been handled before. */
MUST_USE bool notification_deliver(struct db *db, const struct notification *n, bool *is_repeat,
                                   struct err *e);
