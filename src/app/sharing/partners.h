/* Partners. An owner lets another account see their library, and that account chooses whether to
 * have it in its own timeline. Each direction is a partnership of its own. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

MUST_USE bool partner_add(struct db *db, const struct user *owner, const char *name, struct err *e);
MUST_USE bool partner_remove(struct db *db, const struct user *owner, const char *name,
                             struct err *e);
MUST_USE bool partner_set_in_timeline(struct db *db, const struct user *partner,
                                      const char *owner_name, bool in_timeline, struct err *e);
