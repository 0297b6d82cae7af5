/* An account's time zone, in which its photos are shown if nothing else gives theirs. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

/* `zone` is an IANA name, or NULL for none. The photos' dates follow in the background. */
MUST_USE bool account_set_time_zone(struct db *db, struct user *user, const char *zone,
                                    struct err *e);
